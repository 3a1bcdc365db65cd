import type { ReadDb } from '../../platform/database/database.ts';
import { wentWithItsChat } from '../tombstones/chat-deletions.ts';
import { isErased } from '../tombstones/tombstones.ts';

/** The ids of all that an answer drew on. Its citation `[n]` is the nth. */
export function sourcesOf(db: ReadDb, answer: string): string[] {
  return db.column<string>('SELECT source FROM answer_sources WHERE answer = ? ORDER BY number', answer);
}

export function hasErasedSource(db: ReadDb, sources: readonly string[]): boolean {
  return sources.some(
    (id) => isErased(db, 'message', id) || isErased(db, 'note', id) || wentWithItsChat(db, id),
  );
}

/** A message as it leaves this workspace. An answer takes its sources along, to be erased with them there too. */
export function withSources<Message extends { id: string }>(
  db: ReadDb,
  message: Message,
): Message & { sources?: string[] } {
  const sources = sourcesOf(db, message.id);
  return sources.length > 0 ? { ...message, sources } : message;
}
