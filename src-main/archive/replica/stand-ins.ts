import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { chatKey } from '../chats/rows.ts';
import { dropStandIns, refreshChat } from '../chats/store.ts';
import { nextRevision } from '../schema/revisions.ts';

/** Stand-ins go without tombstones, so this is how other devices learn to let theirs go too. */
export function markOutgrown(db: WriteDb, chatId: string): void {
  if (!isOutgrown(db, chatId))
    db.run('INSERT INTO outgrown_chats (id, revision) VALUES (?, ?)', chatId, nextRevision(db));
}

export function isOutgrown(db: ReadDb, chatId: string): boolean {
  return db.value('SELECT 1 FROM outgrown_chats WHERE id = ?', chatId) !== undefined;
}

export function shedStandIns(db: WriteDb, chatId: string): void {
  const key = chatKey(db, chatId);
  if (key === undefined || dropStandIns(db, key) === 0) return;
  refreshChat(db, key, nextRevision(db));
  db.run('DELETE FROM chats WHERE key = ? AND message_count = 0', key);
}
