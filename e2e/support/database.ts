import { randomBytes } from 'node:crypto';
import path from 'node:path';
import type { Role } from '#shared/model.ts';
import { storeArrivals } from '../../src-main/archive/chats/store.ts';
import { storeNote } from '../../src-main/archive/notes/store.ts';
import type { RawNote } from '../../src-main/archive/notes/store.ts';
import { migrate } from '../../src-main/archive/schema/migrate.ts';
import { currentCleaner } from '../../src-main/archive/tombstones/forget-rules.ts';
import { openForWriting } from '../../src-main/platform/database/database.ts';
import type { WriteDb } from '../../src-main/platform/database/database.ts';
import { chatIdOf } from '../../src-main/text/messages/arrival.ts';
import type { ChatFacts } from '../../src-main/text/messages/arrival.ts';
import { scratchFolder } from './scratch.ts';

/** A real encrypted database in this process. Use it with `using`. */
export function testDatabase() {
  const scratch = scratchFolder();
  const file = path.join(scratch.path, 'afterword.db');
  const key = randomBytes(32);
  const db = openForWriting(file, key);
  migrate(db);
  return Object.assign(db, {
    file,
    key,
    [Symbol.dispose]() {
      db.close();
      scratch[Symbol.dispose]();
    },
  });
}

/** Stores a chat whose texts alternate between user and agent. Its messages are `SESSION/0`, `SESSION/1`, … */
export function addChat(
  db: WriteDb,
  sessionId: string,
  texts: string[],
  { at = Date.now(), ...facts }: Partial<ChatFacts> & { at?: number } = {},
) {
  const source = facts.source ?? 'claude-code';
  const chat = { id: chatIdOf(source, sessionId), source, sessionId, ...facts };
  const cleaner = currentCleaner(db);
  const messages = texts.map((text, position) => {
    const role: Role = position % 2 === 0 ? 'user' : 'assistant';
    return cleaner.message({ id: `${sessionId}/${position}`, position, role, at: at + position, text });
  });
  db.transaction(() => storeArrivals(db, [{ chat, messages }]));
  return chat.id;
}

export function addNote(db: WriteDb, id: string, text: string, fields: Partial<RawNote> = {}) {
  const note: RawNote = {
    id,
    source: 'codex',
    kind: 'file',
    name: 'MEMORY.md',
    text,
    updatedAt: Date.now(),
    ...fields,
  };
  db.transaction(() => storeNote(db, currentCleaner(db), note));
}
