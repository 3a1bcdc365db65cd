import { AMONG, idList } from '../../platform/database/database.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { nextRevision } from '../schema/revisions.ts';
import { inBatch } from './batch.ts';
import { withdrawMessages } from './messages.ts';

/**
 * Takes out what was stored by mistake, or only repeats another chat. Nobody deleted these messages, so they get no
 * tombstones and their chats count as whole. Their ids are noted and travel, or a backup or another computer would
 * bring them back.
 */
export function dropMisread(db: WriteDb, ids: readonly string[]): void {
  if (ids.length === 0) return;
  const revision = nextRevision(db);
  for (const id of ids) db.insert('misread_messages', { id, revision });
  const entries = db.all<{ chat: number; key: number }>(
    `SELECT chat, key FROM messages JOIN entries ON message = key WHERE id ${AMONG}`,
    JSON.stringify(ids),
  );
  inBatch(db, (batch) => {
    for (const { chat, key } of entries) withdrawMessages(batch, chat, [key]);
  });
}

export function withoutMisread<Message extends { id: string }>(db: ReadDb, messages: Message[]): Message[] {
  const misread = new Set(
    db.column<string>(`SELECT id FROM misread_messages WHERE id ${AMONG}`, idList(messages)),
  );
  return misread.size > 0 ? messages.filter(({ id }) => !misread.has(id)) : messages;
}
