import type { ReadDb, WriteDb } from '../../../platform/database/database.ts';
import { mergeRecords } from '../merge.ts';
import { allRecords } from '../read.ts';
import { lineOf, parseRecord } from '../records.ts';

/** The records of a workspace as another would receive them. */
export function recordsIn(db: ReadDb) {
  return [...allRecords(db)].map((record) => parseRecord(lineOf(record)));
}

export function send(from: ReadDb, to: WriteDb) {
  return to.transaction(() => mergeRecords(to, recordsIn(from)));
}

/** What two workspaces agree on once they have converged. */
export function snapshot(db: ReadDb) {
  const byId = (a: { id: string }, b: { id: string }) => (a.id < b.id ? -1 : Number(a.id > b.id));
  return recordsIn(db)
    .map((record) =>
      record.type === 'chat' ? { ...record, messages: record.messages.toSorted(byId) } : record,
    )
    .toSorted(
      (a, b) =>
        a.type.localeCompare(b.type) || byId(a, b) || JSON.stringify(a).localeCompare(JSON.stringify(b)),
    );
}
