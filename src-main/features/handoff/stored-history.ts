import { storedMessages } from '../../archive/chats/messages.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { charactersIn } from '../../text/messages/content.ts';
import { HELD_CHARACTERS, partsOf } from './history.ts';
import type { History, Said } from './history.ts';

export interface Entry {
  key: number;
  id: string;
  position: number;
  undone: number;
}

export function entriesOf(db: ReadDb, chat: number): Entry[] {
  return db.all<Entry>(
    'SELECT key, id, position, undone FROM entries JOIN messages ON key = message WHERE chat = ? ORDER BY position',
    chat,
  );
}

/** From our own messages: the first of these entries, and the newest that memory allows. */
export function storedHistory(db: ReadDb, entries: Entry[]): History {
  const live = entries.filter(({ undone }) => !undone);
  const messages: Said[] = [];
  let held = 0;
  for (const entry of live.toReversed()) {
    if (held > HELD_CHARACTERS && entry !== live[0]) continue;
    for (const { id, role, at, text, steps } of storedMessages(db, 'WHERE key = ?', entry.key)) {
      held += charactersIn({ text, steps });
      messages.push({ id, position: entry.position, role, at, text, steps });
    }
  }
  return {
    parts: messages.reverse().flatMap(partsOf),
    undone: entries.length - live.length,
    passedOver: live.length - messages.length,
  };
}
