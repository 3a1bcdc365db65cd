// A run of tools may be one line on one computer and several on another, as version 0.1 never cut one. Only the run as a
// whole is the same everywhere, so that is what a tombstone for any of its lines stands for.
import type { ReadDb } from '../../platform/database/database.ts';
import { firstOfRun } from '../../text/messages/tool-line.ts';
import { isErased } from './tombstones.ts';
import type { Tombstone } from './tombstones.ts';

/** These ids, with those of the other lines of their runs. A first line counts even if it is not stored here. */
export function withWholeRuns(db: ReadDb, ids: readonly string[]): string[] {
  const firsts = ids.map(firstOfRun);
  // A colon sorts right after the digits.
  const sequelsIn = (table: string) => `SELECT lines.id FROM json_each(:firsts) AS firsts
    CROSS JOIN ${table} AS lines ON lines.id BETWEEN firsts.value || '+0' AND firsts.value || '+:'`;
  // A computer on 0.1 still holds those that were joined here.
  const sequels = db.column<string>(
    `${sequelsIn('messages')} WHERE role = 'tools' UNION ALL ${sequelsIn('misread_messages')}`,
    { firsts: JSON.stringify(firsts) },
  );
  return [...new Set([...ids, ...firsts, ...sequels])];
}

/** The tombstones that follow for those of these messages that go on with an erased run. */
export function restOfErasedRuns(db: ReadDb, messages: readonly { id: string }[]): Tombstone[] {
  return messages
    .filter(({ id }) => firstOfRun(id) !== id && isErased(db, 'message', firstOfRun(id)))
    .map(({ id }) => ({ kind: 'message', id }));
}
