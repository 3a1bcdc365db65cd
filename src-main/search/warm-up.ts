import type { Call } from '#shared/api/index.ts';
import type { ReadDb } from '../workspace/database.ts';

const SEARCHES = 12;

/**
 * A reader's first search lays out every chat, and the next few run on code that is not yet compiled. Searching for
 * the latest titles spares the user both.
 */
export async function warmUp(db: ReadDb, call: Call): Promise<void> {
  const titles = db.column<string>(
    `SELECT coalesce(prompt_title, title) FROM chats ORDER BY updated_at DESC LIMIT ${SEARCHES}`,
  );
  for (const query of titles) await call('search.find', { query });
}
