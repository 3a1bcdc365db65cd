import { CHANGED_PARTS } from '../replica/read.ts';
import type { Part } from '../replica/read.ts';
import { ROW_TABLE_NAMES } from '../replica/records.ts';
import type { ReadDb, WriteDb } from '../workspace/database.ts';
import { currentRevision } from '../workspace/revisions.ts';
import { setting } from '../workspace/settings.ts';
import type { PieceKind } from './objects.ts';

/** Changes up to this revision are in the outbox or in the store. */
const collected = setting('sync-collected', -1);

/** Ends an INSERT of parts, so that two ranges of one chat become one that spans both. */
export const WIDENING = `ON CONFLICT DO UPDATE SET
  first = coalesce(min(first, excluded.first), first, excluded.first),
  last = coalesce(max(last, excluded.last), last, excluded.last)`;

const TYPES_IN: Record<PieceKind, string> = {
  erasures: "type IN ('tombstone', 'rule')",
  marks: `type IN ('${ROW_TABLE_NAMES.join("', '")}')`,
  chats: "type IN ('chat', 'note')",
};

/** Adds the parts that a query selects. */
export function enqueue(db: WriteDb, query: string, ...values: unknown[]): void {
  db.run(`INSERT INTO sync_outbox SELECT * FROM (${query}) WHERE true ${WIDENING}`, ...values);
}

export function collectChanges(db: WriteDb): void {
  if (!hasUncollected(db)) return;
  enqueue(db, CHANGED_PARTS, { revision: collected.read(db) });
  passOverChanges(db);
}

/** For changes that came from the store: sending them back would echo for ever. */
export function passOverChanges(db: WriteDb): void {
  collected.write(db, currentRevision(db));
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
  const waiting = `SELECT 1 FROM sync_outbox WHERE ${TYPES_IN.erasures} UNION ALL
    SELECT 1 FROM tombstones WHERE revision > :revision UNION ALL
    SELECT 1 FROM forget_rules WHERE revision > :revision`;
  return db.value(waiting, { revision: collected.read(db) }) !== undefined;
}

export function queuedParts(db: ReadDb, kind: PieceKind, limit = -1): Part[] {
  return db.all<Part>(`SELECT * FROM sync_outbox WHERE ${TYPES_IN[kind]} LIMIT ?`, limit);
}

export function queuedPart(db: ReadDb, { type, id }: Part): Part | undefined {
  return db.get<Part>('SELECT * FROM sync_outbox WHERE type = ? AND id = ?', type, id);
}

export function dequeue(db: WriteDb, { type, id }: Part): void {
  db.run('DELETE FROM sync_outbox WHERE type = ? AND id = ?', type, id);
}

/** After this, everything counts as changed. */
export function resetOutbox(db: WriteDb): void {
  db.run('DELETE FROM sync_outbox');
  collected.write(db, -1);
}
