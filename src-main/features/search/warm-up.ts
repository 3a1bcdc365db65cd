import type { Call } from '#shared/api/index.ts';
import type { ReadDb } from '../../platform/database/database.ts';

const SEARCHES = 12;
const LONGEST_MS = 250;

/**
 * A reader's first search lays out every chat, and the next few run on code that is not yet compiled. Searching for
 * the latest titles spares the user both.
 */
export async function warmUp(db: ReadDb, call: Call): Promise<void> {
  const titles = db.column<string>(
    `SELECT coalesce(prompt_title, title) FROM chats ORDER BY updated_at DESC LIMIT ${SEARCHES}`,
  );
  const deadline = performance.now() + LONGEST_MS;
  for (const query of titles) if (performance.now() < deadline) await call('search.find', { query });
}
