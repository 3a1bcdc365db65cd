import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';
import { nextRevision } from '../schema/revisions.ts';

const lastErasure = setting('last-erasure', 0);
const listeners = new WeakMap<WriteDb, Set<() => void>>();

/** The revision at which text last went for good. A copy made at a lower one may still hold that text. */
export function lastErasureRevision(db: ReadDb): number {
  return lastErasure.read(db);
}

/** Calls back after each transaction that erased text. Compare `lastErasureRevision`, then and at start. */
export function onErased(db: WriteDb, listener: () => void): () => void {
  const all = listeners.get(db) ?? new Set();
  listeners.set(db, all.add(listener));
  return () => all.delete(listener);
}

export function recordErasure(db: WriteDb): number {
  const revision = nextRevision(db);
  lastErasure.write(db, revision);
  // Transactions are synchronous, so this one will have ended by then.
  queueMicrotask(() => listeners.get(db)?.forEach((listener) => listener()));
  return revision;
}
