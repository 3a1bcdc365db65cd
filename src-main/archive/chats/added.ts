import type { Added } from '#shared/added.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';

export const messagesEverAdded = setting('messages-added', 0);

/** Gives a function that counts what has been added since. Keys are never reused, so new chats have the higher ones. */
export function countFromNow(db: ReadDb): () => Added {
  const lastChat = db.value<number | null>('SELECT max(key) FROM chats') ?? 0;
  const messages = messagesEverAdded.read(db);
  return () => ({
    chats: db.value<number>('SELECT count(*) FROM chats WHERE key > ?', lastChat) ?? 0,
    messages: messagesEverAdded.read(db) - messages,
  });
}
