import { currentRevision } from '../../archive/schema/revisions.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';

// What waits to be sent. Every thread needs this much, and only a running sync needs `outbox.ts` with its schemas.

/** Changes up to this revision are in the outbox or in the store. */
export const collected = setting('sync-collected', -1);

/** A condition on the outbox. */
export const IS_ERASURE = "type IN ('tombstone', 'deletion', 'rule')";

/** Ends an INSERT of parts, so that two ranges of one chat become one that spans both. */
export const WIDENING = `ON CONFLICT DO UPDATE SET
  first = coalesce(min(first, excluded.first), first, excluded.first),
  last = coalesce(max(last, excluded.last), last, excluded.last)`;

/** Makes a query of parts one for `enqueue`. Which format a part needs shows only when it is read. */
export function inBothFormats(parts: string): string {
  return `SELECT * FROM (SELECT 0 UNION ALL SELECT 1), (${parts})`;
}

/** Adds the parts that a query selects, each after whether it is its additions that are to be sent. */
export function enqueue(db: WriteDb, query: string, ...values: unknown[]): void {
  db.run(`INSERT INTO sync_outbox SELECT * FROM (${query}) WHERE true ${WIDENING}`, ...values);
}

export function hasUncollected(db: ReadDb): boolean {
  return currentRevision(db) > collected.read(db);
}

export function hasUnsent(db: ReadDb): boolean {
  const waiting = `SELECT 1 FROM sync_outbox UNION ALL
    SELECT 1 FROM sync_pieces WHERE state IN ('writing', 'retired') OR state = 'live' AND outdated`;
  return hasUncollected(db) || db.value(waiting) !== undefined;
}

export function hasUnsentErasures(db: ReadDb): boolean {
  const waiting = `SELECT 1 FROM sync_outbox WHERE ${IS_ERASURE} UNION ALL
    SELECT 1 FROM tombstones WHERE revision > :revision UNION ALL
    SELECT 1 FROM forget_rules WHERE revision > :revision`;
  return db.value(waiting, { revision: collected.read(db) }) !== undefined;
}
