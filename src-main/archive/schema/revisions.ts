import type { WriteDb } from '../../platform/database/database.ts';
import { deviceId, setting } from '../../platform/database/settings.ts';

const revision = setting('revision', 0);

export const currentRevision = revision.read;

/** Rows that travel carry the revision of their last change, so that sync sends only what is newer. */
export function nextRevision(db: WriteDb): number {
  const next = revision.read(db) + 1;
  revision.write(db, next);
  return next;
}

/** Says when and where a field was edited. Between two edits the higher stamp wins. */
export type Stamp = [counter: number, deviceId: string];

/** Sets a field that the user can edit on any device, in a table with `id`, `stamps` and `revision`. */
export function editField(
  db: WriteDb,
  table: string,
  id: string,
  field: string,
  value: string | number | null,
): void {
  const previous = db.value<number | null>(
    `SELECT stamps ->> '$.${field}[0]' FROM ${table} WHERE id = ?`,
    id,
  );
  // The clock lets the later edit win between devices; the increment keeps a slow clock from losing.
  const stamp: Stamp = [Math.max(Date.now(), (previous ?? 0) + 1), deviceId.read(db)];
  db.run(
    `UPDATE ${table} SET ${field} = ?, stamps = json_set(stamps, '$.${field}', json(?)), revision = ? WHERE id = ?`,
    value,
    JSON.stringify(stamp),
    nextRevision(db),
    id,
  );
}
