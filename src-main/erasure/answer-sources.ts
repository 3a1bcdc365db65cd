import type { ReadDb } from '../workspace/database.ts';
import { isErased } from './tombstones.ts';

/** The ids of all that an answer drew on. Its citation `[n]` is the nth. */
export function sourcesOf(db: ReadDb, answer: string): string[] {
  return db.column<string>('SELECT source FROM answer_sources WHERE answer = ? ORDER BY number', answer);
}

export function hasErasedSource(db: ReadDb, sources: readonly string[]): boolean {
  return sources.some((id) => isErased(db, 'message', id) || isErased(db, 'note', id));
}
