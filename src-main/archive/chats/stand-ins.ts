import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { STAND_IN } from '../../text/messages/arrival.ts';
import { nextRevision } from '../schema/revisions.ts';
import { inBatch } from './batch.ts';
import type { Batch } from './batch.ts';
import { withdrawMessages } from './messages.ts';
import { chatKey } from './rows.ts';

/** Takes a chat's stand-ins out of it, with no tombstones: nobody deleted them. */
export function dropStandIns(batch: Batch, chat: number): void {
  const standIns = batch.db.column<number>(
    'SELECT key FROM entries JOIN messages ON key = message WHERE chat = ? AND id GLOB ?',
    chat,
    `${STAND_IN}*`,
  );
  withdrawMessages(batch, chat, standIns);
}

/** Stand-ins go without tombstones, so this is how other devices learn to let theirs go too. */
export function markOutgrown(db: WriteDb, chatId: string): void {
  if (!isOutgrown(db, chatId)) db.insert('outgrown_chats', { id: chatId, revision: nextRevision(db) });
}

export function isOutgrown(db: ReadDb, chatId: string): boolean {
  return db.value('SELECT 1 FROM outgrown_chats WHERE id = ?', chatId) !== undefined;
}

export function shedStandIns(db: WriteDb, chatId: string): void {
  const key = chatKey(db, chatId);
  if (key !== undefined) inBatch(db, (batch) => dropStandIns(batch, key));
}
