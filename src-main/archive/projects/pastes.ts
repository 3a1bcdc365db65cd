import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { PASTED, pasteOf } from '../../text/messages/pasted-ids.ts';

/** A chat that holds words of another. */
export interface Descent {
  holder: string;
  original: string;
}

/** The ids of the pasted turns in a table, by the chat that they are from. */
export function pastedTurns(db: ReadDb, table: 'messages' | 'misread_messages'): Map<string, string[]> {
  const ids = db.column<string>(`SELECT id FROM ${table} WHERE id GLOB '${PASTED}*'`);
  return Map.groupBy(ids, (id) => pasteOf(id)?.original ?? '');
}

/** Each chat that another was pasted into, also once the turns have gone and only their prompt is left. */
export function pastes(db: ReadDb): Descent[] {
  return [...pastedTurns(db, 'messages'), ...pastedTurns(db, 'misread_messages')].flatMap(
    ([original, turns]) =>
      db.all<Descent>(
        `SELECT DISTINCT chats.id AS holder, ? AS original FROM messages JOIN entries ON message = messages.key
      JOIN chats ON chats.key = chat WHERE messages.id ${AMONG}`,
        original,
        JSON.stringify([...turns, ...new Set(turns.map((id) => pasteOf(id)?.prompt))]),
      ),
  );
}
