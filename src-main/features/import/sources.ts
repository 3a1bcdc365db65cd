import type { SkipReason } from '#shared/import-labels.ts';
import type { AgentId } from '#shared/model.ts';
import type { Session, SessionFile } from '../../agents/agent.ts';
import { lastModified } from '../../agents/discovery.ts';
import { agents } from '../../agents/registry.ts';
import { isExcluded } from '../../archive/projects/placement.ts';
import { hasTombstone } from '../../archive/tombstones/tombstones.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import type { Cursor, Job } from './protocol.ts';

export type Outcome = 'imported' | 'failed' | SkipReason;

/** What it takes to tell whether a session needs reading. The migration describes the columns. */
export interface SourceState {
  files: string;
  parser: number;
  outcome: Outcome;
  dueAt: number | null;
  failures: number;
  folder: string | null;
  activeAt: number;
}

export interface Source extends SourceState {
  seenAt: number;
  readAt: number;
  generation: number;
  awaits: string | null;
  unknownRecords: number;
  problems: string | null;
  cursor: string | null;
}

const STATE = 'files, parser, outcome, due_at AS dueAt, failures, folder, active_at AS activeAt';

export function sourceOf(db: ReadDb, { agent, id }: Pick<Session, 'agent' | 'id'>): Source | undefined {
  return db.get<Source>(
    `SELECT ${STATE}, seen_at AS seenAt, read_at AS readAt, generation, awaits,
       unknown_records AS unknownRecords, problems, cursor
     FROM sources WHERE agent = ? AND session_id = ?`,
    agent,
    id,
  );
}

export function sourceStates(db: ReadDb, agent: AgentId): Map<string, SourceState> {
  // The plus keeps SQLite off the index, which would read the table's pages in no order.
  const rows = db.all<SourceState & { id: string }>(
    `SELECT session_id AS id, ${STATE} FROM sources WHERE +agent = ?`,
    agent,
  );
  return new Map(rows.map((row) => [row.id, row]));
}

export function saveSource(db: WriteDb, { agent, id }: Session, source: Source): void {
  db.run(
    `INSERT OR REPLACE INTO sources VALUES (:agent, :id, :files, :parser, :outcome, :dueAt, :failures, :folder,
       :activeAt, :seenAt, :readAt, :generation, :awaits, :unknownRecords, :problems, :cursor)`,
    { agent, id, ...source },
  );
}

/** Has the next reading take a turn that is still open, as it would after a long silence. */
export function endSilence(db: WriteDb, { agent, id }: Pick<Session, 'agent' | 'id'>): void {
  db.run(
    'UPDATE sources SET due_at = 1, seen_at = 0 WHERE agent = ? AND session_id = ? AND due_at > 0',
    agent,
    id,
  );
}

/** `new`: what has changed. `retry`: also what failed, without waiting. `again`: everything, from the start. */
export type Thoroughness = 'new' | 'retry' | 'again';

export function needsReading(
  db: ReadDb,
  session: Session,
  source: SourceState | undefined,
  { since, thoroughness }: { since: number; thoroughness: Thoroughness },
): boolean {
  const inWindow = lastModified(session) >= since;
  if (!source) return inWindow;
  const { outcome, dueAt } = source;
  const changed = source.files !== JSON.stringify(session.files);
  const isDue = dueAt !== null && dueAt <= Date.now();
  // Narrowing the window leaves no chat half read, and none behind a better parser.
  if (!inWindow && (outcome !== 'imported' || (changed && dueAt !== 0))) return false;
  if (source.failures > 0) return isDue || thoroughness !== 'new';
  if (outcome === 'excluded') return !isExcluded(db, source.folder, source.activeAt);
  if (outcome === 'deleted')
    return !hasTombstone(db, { kind: 'chat', id: chatIdOf(session.agent, session.id) }) && changed;
  if (outcome === 'window' && source.activeAt >= since) return true;
  return (
    changed || isDue || thoroughness === 'again' || source.parser !== agents[session.agent].parserVersion
  );
}

export function jobFor(
  session: Session,
  source: Source | undefined,
  { roots, since, thoroughness }: { roots: string[]; since: number; thoroughness: Thoroughness },
): Job {
  const isUnchanged = source?.files === JSON.stringify(session.files);
  const job = { session, roots, since, seenAt: isUnchanged ? source.seenAt : Date.now() };
  // An empty one may be in the middle of its first turn.
  const isUnderWay =
    source?.outcome === 'imported' || (source?.outcome === 'empty' && source.activeAt >= since);
  if (!isUnderWay) return job;
  if (thoroughness === 'again' || source.parser !== agents[session.agent].parserVersion)
    return { ...job, since: 0 };
  const cursor = source.cursor === null ? undefined : (JSON.parse(source.cursor) as Cursor);
  return { ...job, since: 0, previous: { files: filesOf(source), cursor } };
}

export function filesOf({ files }: SourceState): SessionFile[] {
  return JSON.parse(files) as SessionFile[];
}
