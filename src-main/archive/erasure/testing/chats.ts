import { found } from '../../../features/search/testing/finding.ts';
import type { ReadDb, WriteDb } from '../../../platform/database/database.ts';
import { chatIdOf } from '../../../text/messages/arrival.ts';
import type { ChatFacts } from '../../../text/messages/arrival.ts';
import { storeArrivals } from '../../arrivals/store.ts';
import { findChat, selectChats, wholeChat } from '../../chats/rows.ts';
import { currentCleaner } from '../../tombstones/forget-rules.ts';

/** Stores a chat of messages given by id, so that several chats can share them as forks do. */
export function addFork(
  db: WriteDb,
  sessionId: string,
  texts: Record<string, string>,
  facts: Partial<ChatFacts> = {},
) {
  const chat = { id: chatIdOf('codex', sessionId), source: 'codex' as const, sessionId, ...facts };
  const messages = Object.entries(texts).map(([id, text], position) =>
    currentCleaner(db).message({
      id,
      position,
      role: position % 2 ? 'assistant' : 'user',
      at: position,
      text,
    }),
  );
  db.transaction(() => storeArrivals(db, [{ chat, messages }]));
  return chat.id;
}

export const chatOf = (db: ReadDb, id: string) => wholeChat(db, findChat(db, id).key);
export const textsOf = (db: ReadDb, id: string) => chatOf(db, id).messages.map(({ text }) => text);
export const everyChat = (db: ReadDb) => selectChats(db, 'ORDER BY chats.id').map(({ id }) => chatOf(db, id));
export const indexed = (db, word: string) => found(db, word).length;
