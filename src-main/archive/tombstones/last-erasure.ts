import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';
import { nextRevision } from '../schema/revisions.ts';

const lastErasure = setting('last-erasure', 0);

/** The revision at which text last went for good. A copy made at a lower one may still hold that text. */
export function lastErasureRevision(db: ReadDb): number {
  return lastErasure.read(db);
}

/** Owes a scrub, and has the backups written again. */
export function recordErasure(db: WriteDb): number {
  const revision = nextRevision(db);
  lastErasure.write(db, revision);
  return revision;
}
