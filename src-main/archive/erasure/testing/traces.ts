import { findTraces } from '../../../features/erasure/disk/find.ts';
import type { WriteDb } from '../../../platform/database/database.ts';
import { prepareScrubbing, scrub } from '../scrub.ts';

/** Where a text is to be found in a test database's folder, once erasures have been scrubbed. */
export async function traces(db: WriteDb & { key: Uint8Array }, text: string) {
  prepareScrubbing(db, db.key);
  await scrub(db);
  return (await findTraces(db, db.key, text)).found;
}
