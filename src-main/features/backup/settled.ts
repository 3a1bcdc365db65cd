import { setTimeout as sleep } from 'node:timers/promises';
import type { ReplicaRecord } from '../../archive/replica/records.ts';
import { knownFormat } from '../../archive/schema/migrate.ts';
import { isDeletionPending } from '../../archive/tombstones/tombstones.ts';
import type { ReadDb } from '../../platform/database/database.ts';

/** Waits out a deletion that can still be undone: its rows are gone, and its tombstones not yet written. */
export async function settled(db: ReadDb, signal: AbortSignal): Promise<void> {
  while (isDeletionPending(db)) await sleep(100, undefined, { signal });
}

/** The whole workspace, read with no snapshot, as one would keep erased pages on disk until it ended. */
export async function* settledRecords(db: ReadDb, signal: AbortSignal): AsyncGenerator<ReplicaRecord> {
  knownFormat(db); // Of a newer one, a backup would leave out what this release does not know.
  const { allRecords } = await import('../../archive/replica/read.ts');
  await settled(db, signal);
  for (const record of allRecords(db)) {
    yield record;
    await settled(db, signal);
  }
}
