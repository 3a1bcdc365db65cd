import { agents } from '../../agents/registry.ts';
import { withoutVisitsTo } from '../../agents/sessions.ts';
import { markUndone } from '../../archive/chats/messages.ts';
import { dropMisread } from '../../archive/chats/misread.ts';
import {
  hasExclusions,
  isExcluded,
  projectForChat,
  rememberWorktree,
} from '../../archive/projects/placement.ts';
import { readForgetRules } from '../../archive/tombstones/forget-rules.ts';
import { isErased } from '../../archive/tombstones/tombstones.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { forgetter } from '../../text/cleaning/fingerprints.ts';
import type { Arrival } from '../../text/messages/arrival.ts';
import { HeldArrivals } from './held-arrivals.ts';
import { inherit } from './inheritance.ts';
import { lacksFolder, located } from './lost-folders.ts';
import { asFormerChat, withFormerParent } from './lost-headers.ts';
import { worthAdding } from './mending.ts';
import type { Piece } from './protocol.ts';
import type { ImportScopes } from './settings.ts';
import { exclusionsDigest, readAgainAfter, saveSource, sourceOf } from './sources.ts';
import type { ImportOutcome, SourceRow } from './sources.ts';
import { sinceWhenInFolder } from './whereabouts.ts';

const FIRST_RETRY_MS = 2_000;
const LONGEST_RETRY_MS = 30 * 60_000;

/** Stores pieces, and how far their sessions have been read, inside one transaction. */
export function commitPieces(db: WriteDb, pieces: Iterable<Piece>, scopes: ImportScopes): void {
  const held = new HeldArrivals(db);
  const rules = readForgetRules(db);
  const forget = rules.length > 0 ? forgetter(rules) : undefined;
  for (const piece of pieces) {
    const scope = scopes[piece.session.agent];
    if (!scope) continue; // Switched off meanwhile.
    // Read under another choice. Its session stays as it was, and so is read again.
    if (![undefined, scope.keepsWorkSince ?? null].includes(piece.keepsWorkSince)) continue;
    const { session, ending } = piece;
    const before = sourceOf(db, session);
    const known = located(db, withFormerParent(db, asFormerChat(db, piece)));
    saveSource(db, session, takePiece(db, known, { before, projectId: scope.projectId, held }), forget);
    if (ending && held.isFull) held.store();
    if (ending?.affects) readAgainAfter(db, session, ending.affects);
  }
  held.store();
  // Each inherits from itself, and so is read again from its start once it has been read to its end.
  for (const chat of held.owed) {
    const itsSession = '(agent, session_id) = (SELECT source, session_id FROM chats WHERE id = :chat)';
    db.run(`UPDATE sources SET awaits = :chat WHERE ${itsSession}`, { chat });
  }
}

interface Surroundings {
  before: SourceRow | undefined;
  projectId: string | null;
  held: HeldArrivals;
}

/** Adds what may be kept of a piece to the held arrivals, and gives what its session's row becomes. */
function takePiece(db: WriteDb, piece: Piece, { before, projectId, held }: Surroundings): SourceRow {
  const { chat, marks, covers, inherits } = piece;
  if (piece.ending?.failed) return afterFailure(piece, before);
  const earlier = piece.restarts ? undefined : before;
  const since = sinceWhenInFolder(db, piece, held.inFolderSince(chat.id));
  for (const folder of new Set([chat.folder, ...piece.visits.map((visit) => visit.folder)]))
    rememberWorktree(db, folder);
  if (lacksFolder(piece) ? hasExclusions(db) : isExcluded(db, chat.folder, since.likely))
    return { ...afterReading(piece, 'excluded', before), exclusions: exclusionsDigest(db) };
  const found = { messages: worthAdding(db, piece, before), visits: piece.visits };
  const messages = withoutVisitsTo((folder, at) => isExcluded(db, folder, at), found);
  const isWhole = messages.length === found.messages.length;

  // These work on what is stored, so the pieces before this one must be.
  if (marks.length > 0 || covers || inherits) held.store();
  for (const mark of marks) markUndone(db, chat.id, mark);

  const promptsOnly = messages.length > 0 ? false : undefined;
  const branch = isWhole ? chat.branch : undefined;
  const exclusions = isWhole ? (earlier?.exclusions ?? null) : exclusionsDigest(db);
  // A fork is named after what it copied.
  const agentTitle = exclusions && chat.forkedAt !== undefined ? undefined : chat.agentTitle;
  const own = {
    chat: {
      ...chat,
      agentTitle,
      branch,
      promptsOnly,
      projectId: projectForChat(db, chat, projectId, since.likely),
      inFolderSince: since.known,
      visits: piece.visits,
    },
    messages,
  };
  const { arrival, awaits } = inherits
    ? inherit(db, own, inherits)
    : { arrival: own, awaits: earlier?.awaits ?? null };
  if (covers) markUndone(db, chat.id, { ...covers, undone: true }, [...piece.messages, ...arrival.messages]);
  held.add(arrival);
  // Afterwards, so that a chat is never empty meanwhile, and so loses nothing that the user has set.
  if (piece.withdrawn.length > 0) {
    held.store();
    dropMisread(db, piece.withdrawn);
  }
  return { ...afterReading(piece, outcomeOf(db, piece, arrival, before), before), awaits, exclusions };
}

function outcomeOf(
  db: ReadDb,
  piece: Piece,
  { messages }: Arrival,
  before: SourceRow | undefined,
): ImportOutcome {
  if (isErased(db, 'chat', piece.chat.id)) return 'deleted';
  if (piece.ending?.skipped) return piece.ending.skipped;
  if (messages.length > 0) return 'imported';
  if (piece.inherits && piece.messages.length > 0) return 'copy';
  return before?.outcome === 'imported' ? 'imported' : 'empty';
}

function afterReading(
  { session, chat, activeAt, cursor, ending }: Piece,
  outcome: ImportOutcome,
  before: SourceRow | undefined,
): SourceRow {
  const isWanted = outcome !== 'excluded' && outcome !== 'deleted';
  const { version, size } = session;
  return {
    version,
    size,
    parser: agents[session.agent].parserVersion,
    outcome,
    dueAt: isWanted ? (ending ? (ending.dueAt ?? null) : 0) : null,
    failures: 0,
    folder: chat.folder ?? null,
    activeAt: Math.max(activeAt, before?.activeAt ?? 0),
    seenAt: version === before?.version ? before.seenAt : session.listedAt,
    readAt: Date.now(),
    awaits: null,
    exclusions: null,
    paths: JSON.stringify(session.paths),
    unknownRecords: ending?.unknownRecords ?? 0,
    problems: ending?.problems.length ? JSON.stringify(ending.problems) : null,
    // Until there is a chat, its title and folder are in no row, and must be read again.
    cursor: cursor && outcome === 'imported' ? JSON.stringify(cursor) : null,
  };
}

/** Keeps the place that was reached, and waits longer after each failure. */
function afterFailure(piece: Piece, before: SourceRow | undefined): SourceRow {
  const failed = afterReading(piece, 'failed', before);
  const failures = (before?.failures ?? 0) + 1;
  const dueAt = Date.now() + Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** (failures - 1));
  const kept = before?.outcome === 'imported' ? before : failed;
  return { ...kept, failures, dueAt, readAt: failed.readAt, problems: failed.problems };
}
