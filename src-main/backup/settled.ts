import { setTimeout as sleep } from 'node:timers/promises';
import { isDeletionPending } from '../erasure/tombstones.ts';
import type { ReplicaRecord } from '../replica/records.ts';
import type { ReadDb } from '../workspace/database.ts';
import { knownFormat } from '../workspace/migrate.ts';

/** Waits out a deletion that can still be undone: its rows are gone, and its tombstones not yet written. */
export async function settled(db: ReadDb, signal: AbortSignal): Promise<void> {
  while (isDeletionPending(db)) await sleep(100, undefined, { signal });
}

/** The whole workspace, read with no snapshot, as one would keep erased pages on disk until it ended. */
export async function* settledRecords(db: ReadDb, signal: AbortSignal): AsyncGenerator<ReplicaRecord> {
  knownFormat(db); // Of a newer one, a backup would leave out what this release does not know.
  const { allRecords } = await import('../replica/read.ts');
  await settled(db, signal);
  for (const record of allRecords(db)) {
    yield record;
    await settled(db, signal);
  }
}
