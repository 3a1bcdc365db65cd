import type { SessionCounts } from '#shared/api/import.ts';
import { IMPORT_WINDOWS } from '#shared/import-labels.ts';
import type { ImportWindow } from '#shared/import-labels.ts';
import type { AgentId } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { parserOnDemand } from './parser-handle.ts';
import type { ParserHandle } from './parser-handle.ts';
import { rescuable } from './rescue.ts';
import { choicesFor, foldersOf, windowStarts } from './settings.ts';
import { sourceStates } from './sources.ts';

/** When each session was last active, by id and version. Null for one that would not make a chat. */
type Glances = Map<string, number | null>;

/** Counts an agent's sessions as they are now. Screens ask often, so it looks only into those that have changed. */
export function sessionCounter(db: ReadDb): (agent: AgentId) => Promise<SessionCounts> {
  const glances = new Map<AgentId, Glances>();

  async function lookAgain(parser: ParserHandle, agent: AgentId, roots: string[]): Promise<Glances> {
    const { changed: listed } = await parser.call('list', { agent, roots, since: Date.now() });
    const sources = sourceStates(db, agent);
    const fresh: Glances = new Map();
    const keyOf = ({ id, version }: { id: string; version: string }) => `${id} ${version}`;
    const sessions = listed.filter((session) => {
      const source = sources.get(session.id);
      const isRead = source?.version === session.version && source.outcome === 'imported';
      const known = isRead ? source.activeAt : glances.get(agent)?.get(keyOf(session));
      if (known !== undefined) fresh.set(keyOf(session), known);
      return known === undefined;
    });
    const times = await parser.call('glance', { agent, roots, sessions });
    sessions.forEach((session, index) => fresh.set(keyOf(session), times[index] ?? null));
    glances.set(agent, fresh);
    return fresh;
  }

  // On a thread of its own, so that no live turn waits for it.
  return async (agent) => {
    const roots = foldersOf(db, agent);
    const parser = parserOnDemand(() => false);
    try {
      const swept = rescuable(db, agent, await parser.call('swept', { agent, roots }));
      const sessions = await lookAgain(parser, agent, roots);
      const starts = windowStarts(choicesFor(db, agent));
      return {
        windows: byWindow([...sessions.values()], starts),
        rescuable: byWindow(
          swept.map(({ activeAt }) => activeAt),
          starts,
        ),
      };
    } finally {
      await parser.stop();
    }
  };
}

function byWindow(times: (number | null)[], starts: Record<ImportWindow, number>) {
  const from = (start: number) => times.filter((at) => at !== null && at >= start).length;
  return Object.fromEntries(IMPORT_WINDOWS.map((window) => [window, from(starts[window])])) as typeof starts;
}
