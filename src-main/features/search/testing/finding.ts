import { storeArrivals } from '../../../archive/arrivals/store.ts';
import { currentCleaner } from '../../../archive/tombstones/forget-rules.ts';
import { chatIdOf } from '../../../text/messages/arrival.ts';
import { search } from '../search.ts';

export function found(db, query, request = {}) {
  return db.transaction(() => search(db, { query, limit: 20, ...request })).found;
}

/** Session ids of chats and ids of notes, best first. */
export function sessionsFor(db, query, request = {}) {
  return found(db, query, request).map(({ chat, note }) => chat?.sessionId ?? note.id);
}

/** The best passage's snippet, with its highlights in brackets. */
export function marked(db, query, request = {}) {
  const { snippet, highlights } = found(db, query, request)[0].passages[0];
  return highlights.reduceRight(
    (text, [start, end]) => `${text.slice(0, start)}[${text.slice(start, end)}]${text.slice(end)}`,
    snippet,
  );
}

/** Stores a chat of messages given in part. The same id in two chats makes them forks. */
export function addMessages(db, sessionId, messages, facts = {}) {
  const chat = { id: chatIdOf('codex', sessionId), source: 'codex', sessionId, ...facts };
  const cleaner = currentCleaner(db);
  const cleaned = messages.map((message, position) =>
    cleaner.message({ id: `${sessionId}/${position}`, position, role: 'user', at: Date.now(), ...message }),
  );
  db.transaction(() => storeArrivals(db, [{ chat, messages: cleaned }]));
  return chat.id;
}

export function addToolRun(db, sessionId, steps, facts = {}) {
  return addMessages(db, sessionId, [{ role: 'tools', text: 'Used tools', steps }], facts);
}
