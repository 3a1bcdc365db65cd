import type { CleanMessage } from '../chats/arrival.ts';
import { selectMessages } from '../chats/rows.ts';
import type { WriteDb } from '../workspace/database.ts';
import { messageTerms } from './terms.ts';

/** Adds stored messages, given by key. */
export function indexMessages(db: WriteDb, messages: ReadonlyMap<number, CleanMessage>): void {
  for (const [key, { terms }] of messages)
    db.run('INSERT INTO message_index (rowid, terms) VALUES (?, ?)', key, terms);
}

/** Call it before the rows change: FTS5 removes only the terms that it is shown. */
export function unindexMessages(db: WriteDb, keys: readonly number[]): void {
  for (const key of keys) {
    for (const message of selectMessages(db, 'WHERE message = ? LIMIT 1', key)) {
      db.run(
        "INSERT INTO message_index (message_index, rowid, terms) VALUES ('delete', ?, ?)",
        key,
        messageTerms(message),
      );
    }
  }
}
