import type { SessionCounts } from '#shared/api/import.ts';
import type { AgentId } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { ParserHandle } from './parser-handle.ts';
import { rescuable } from './rescue.ts';
import { choicesFor, foldersOf, windowStarts } from './settings.ts';

/** On a thread of its own, so that no live turn waits for it. */
export async function countSessions(db: ReadDb, agent: AgentId): Promise<SessionCounts> {
  const place = { agent, roots: foldersOf(db, agent) };
  const starts = windowStarts(choicesFor(db, agent));
  const parser = new ParserHandle({ background: false });
  try {
    const windows = await parser.call('count', { ...place, starts });
    const swept = rescuable(db, agent, await parser.call('swept', place));
    const from = (start: number) => swept.filter(({ activeAt }) => activeAt >= start).length;
    return { windows, rescuable: { now: from(starts.now), '30d': from(starts['30d']), all: swept.length } };
  } finally {
    await parser.stop();
  }
}
