import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { recordErasure } from './events.ts';

export type TombstoneKind = 'message' | 'chat' | 'title' | 'note';

export interface Tombstone {
  kind: TombstoneKind;
  id: string;
}

/** Also true while the deletion can still be undone. */
export function isErased(db: ReadDb, kind: TombstoneKind, id: string): boolean {
  const named = 'WHERE kind = :kind AND id = :id';
  const sql = `SELECT 1 FROM tombstones ${named} UNION ALL SELECT 1 FROM pending_tombstones ${named}`;
  return db.value(sql, { kind, id }) !== undefined;
}

export function hasTombstone(db: ReadDb, { kind, id }: Tombstone): boolean {
  return db.value('SELECT 1 FROM tombstones WHERE kind = ? AND id = ?', kind, id) !== undefined;
}

/** The point of no return: from here the erasure travels to backups and other devices. */
export function writeTombstones(db: WriteDb, tombstones: readonly Tombstone[]): void {
  const fresh = tombstones.filter((tombstone) => !hasTombstone(db, tombstone));
  if (fresh.length === 0) return;
  const revision = recordErasure(db);
  for (const { kind, id } of fresh)
    db.run('INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?)', kind, id, revision);
}

/** They keep arrivals out like any other, and do not travel yet. */
export function writePendingTombstones(db: WriteDb, tombstones: readonly Tombstone[]): void {
  for (const { kind, id } of tombstones)
    db.run('INSERT OR IGNORE INTO pending_tombstones VALUES (?, ?)', kind, id);
}

/** Whether a deletion can still be undone: its rows are gone, and its tombstones not yet written. */
export function isDeletionPending(db: ReadDb): boolean {
  return db.value('SELECT 1 FROM pending_tombstones') !== undefined;
}
