import type { ReplicaRecord } from '../../archive/replica/records.ts';
import { knownFormat } from '../../archive/schema/migrate.ts';
import { whenSettled } from '../../archive/tombstones/tombstones.ts';
import type { ReadDb } from '../../platform/database/database.ts';

/** The whole workspace, read with no snapshot, so that other work, a scrub included, can go on meanwhile. */
export async function* settledRecords(db: ReadDb, signal: AbortSignal): AsyncGenerator<ReplicaRecord> {
  knownFormat(db); // Of a newer one, a backup would leave out what this release does not know.
  const { allRecords } = await import('../../archive/replica/read.ts');
  await whenSettled(db, signal);
  for (const record of allRecords(db)) {
    yield record;
    await whenSettled(db, signal);
  }
}
