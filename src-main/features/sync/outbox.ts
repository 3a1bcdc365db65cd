import { CHANGED_PARTS } from '../../archive/replica/read.ts';
import type { Part } from '../../archive/replica/read.ts';
import { ROW_TABLE_NAMES } from '../../archive/replica/records.ts';
import { currentRevision } from '../../archive/schema/revisions.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import type { PieceKind } from './objects.ts';
import { collected, enqueue, hasUncollected, IS_ERASURE } from './unsent.ts';

const TYPES_IN: Record<PieceKind, string> = {
  erasures: IS_ERASURE,
  marks: `type IN ('${ROW_TABLE_NAMES.join("', '")}')`,
  chats: "type IN ('chat', 'note')",
};

export function collectChanges(db: WriteDb): void {
  if (!hasUncollected(db)) return;
  enqueue(db, CHANGED_PARTS, { revision: collected.read(db) });
  passOverChanges(db);
}

/** For changes that came from the store: sending them back would echo for ever. */
export function passOverChanges(db: WriteDb): void {
  collected.write(db, currentRevision(db));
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
