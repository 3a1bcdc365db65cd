import type { Added } from '#shared/added.ts';
import type { ReadDb } from '../../platform/database/database.ts';

/** Gives a function that counts what has been added since. Keys are never reused, so those are the higher ones. */
export function countFromNow(db: ReadDb): () => Added {
  const counter = (table: string) => {
    const highest = db.value<number | null>(`SELECT max(key) FROM ${table}`) ?? 0;
    return () => db.value<number>(`SELECT count(*) FROM ${table} WHERE key > ?`, highest) ?? 0;
  };
  const [chats, messages] = [counter('chats'), counter('messages')];
  return () => ({ chats: chats(), messages: messages() });
}
