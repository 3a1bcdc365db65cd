import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { STAND_IN } from '../../text/messages/arrival.ts';
import { nextRevision } from '../schema/revisions.ts';
import { recordErasure } from '../tombstones/last-erasure.ts';
import { markThinned } from '../tombstones/tombstones.ts';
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
  if (standIns.length > 0) clearAfterStandIns(batch.db, chat);
}

/** One of them may have stood for a message that was erased under its own id, even before the last scrub. */
function clearAfterStandIns(db: WriteDb, chat: number): void {
  if (!db.value('SELECT 1 FROM tombstones WHERE revision NOT NULL')) return;
  recordErasure(db);
  const copyOfThinned = 'SELECT id FROM chats WHERE key = ? AND parent_id IN (SELECT id FROM thinned_chats)';
  for (const id of db.column<string>(copyOfThinned, chat)) markThinned(db, id);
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
