import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import type { RawMessage } from '../../text/messages/arrival.ts';
import { parseSteps } from '../chats/rows.ts';

/** A message apart from its place in any chat. */
export type StoredMessage = Omit<RawMessage, 'position' | 'undone'> & { key: number };

type Row = Omit<StoredMessage, 'steps' | 'secrets'> & Record<'steps' | 'secrets', string | null>;

/** Streams the messages chosen by the SQL that follows `FROM messages`. Nothing can be written meanwhile. */
export function* storedMessages(db: ReadDb, clauses: string, ...values: unknown[]): Generator<StoredMessage> {
  const select = db.connection.prepare(
    `SELECT key, id, role, at, text, steps, secrets FROM messages ${clauses}`,
  );
  for (const row of select.iterate(...values) as Iterable<Row>) {
    yield {
      ...row,
      steps: parseSteps(row.steps),
      secrets: row.secrets === null ? undefined : (JSON.parse(row.secrets) as string[]),
    };
  }
}

export function messagesByKey(db: ReadDb, keys: readonly number[]): StoredMessage[] {
  return [...storedMessages(db, `WHERE key ${AMONG}`, JSON.stringify(keys))];
}

/** The keys of the messages with this exact text in them or in their steps, newest first. */
export function messagesHolding(db: ReadDb, text: string): number[] {
  return db.column<number>(
    `SELECT key FROM messages WHERE instr(text, :text) OR (instr(steps, :escaped)
       AND EXISTS (SELECT 1 FROM json_each(steps) WHERE instr(value ->> 'detail', :text)))
     ORDER BY key DESC`,
    { text, escaped: JSON.stringify(text).slice(1, -1) },
  );
}

/** The keys of these rows, as the list that `AMONG` takes. */
export function keysOf(rows: readonly { key: number }[]): string {
  return JSON.stringify(rows.map(({ key }) => key));
}
