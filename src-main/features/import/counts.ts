import type { SessionCounts } from '#shared/api/import.ts';
import { IMPORT_WINDOWS } from '#shared/import-labels.ts';
import type { ImportWindow } from '#shared/import-labels.ts';
import type { AgentId } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { ParserHandle } from './parser-handle.ts';
import { rescuable } from './rescue.ts';
import { choicesFor, foldersOf, windowStarts } from './settings.ts';

/** On a thread of its own, so that no live turn waits for it. */
export async function countSessions(db: ReadDb, agent: AgentId): Promise<SessionCounts> {
  const place = { agent, roots: foldersOf(db, agent) };
  const starts = windowStarts(choicesFor(db, agent));
  const byWindow = (times: (number | null)[]) =>
    Object.fromEntries(
      IMPORT_WINDOWS.map((window) => [
        window,
        times.filter((at) => at !== null && at >= starts[window]).length,
      ]),
    ) as Record<ImportWindow, number>;
  const parser = new ParserHandle({ background: false });
  try {
    const { changed: sessions } = await parser.call('list', place);
    const swept = rescuable(db, agent, await parser.call('swept', place));
    return {
      windows: byWindow(await parser.call('glance', { ...place, sessions })),
      rescuable: byWindow(swept.map(({ activeAt }) => activeAt)),
    };
  } finally {
    await parser.stop();
  }
}
