import { AMONG } from '../../platform/database/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { inBatch } from '../chats/batch.ts';
import { reviseMessage, storedMessages } from '../chats/messages.ts';
import { CHATS_HOLDING } from '../chats/rows.ts';
import { fullyCleaned } from '../chats/suspects.ts';
import { cleanNotesAgain } from '../notes/store.ts';
import { currentCleaner } from '../tombstones/forget-rules.ts';
import { recordErasure } from '../tombstones/last-erasure.ts';
import { cleanLabels } from './clean-again.ts';

// The user's word on what newer rules of redaction suspect, in messages and notes given by id.

const UNDECIDED = `WHERE suspects != '[]' AND id ${AMONG}`;

/** Both say how many were waiting for it. */
export function keepSuspects(db: WriteDb, ids: readonly string[]): number {
  const keep = (table: string) =>
    db.run(`UPDATE ${table} SET suspects = '[]' ${UNDECIDED}`, JSON.stringify(ids)).changes;
  return keep('messages') + keep('notes');
}

export function removeSuspects(db: WriteDb, ids: readonly string[]): number {
  const cleaner = currentCleaner(db);
  const messages = storedMessages(db, UNDECIDED, JSON.stringify(ids));
  const notes = db.column<string>(`SELECT id FROM notes ${UNDECIDED}`, JSON.stringify(ids));
  inBatch(db, (batch) => {
    for (const message of messages) {
      const key = reviseMessage(batch, message, fullyCleaned(db, cleaner, message));
      db.run('UPDATE messages SET suspects = NULL WHERE key = ?', key);
      for (const chat of db.column<string>(
        `SELECT id FROM chats WHERE key IN (${CHATS_HOLDING})`,
        message.id,
      ))
        cleanLabels(db, cleaner, 'chats', chat);
    }
  });
  for (const note of notes) cleanNotesAgain(db, cleaner, note);
  if (messages.length + notes.length > 0) recordErasure(db);
  return messages.length + notes.length;
}
