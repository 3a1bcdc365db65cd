import path from 'node:path';
import type { WriteDb } from '../../workspace/database.ts';
import { findTraces } from '../disk/find.ts';
import { scrub } from '../scrub.ts';

/** Where a text is to be found in a test database's folder, once erasures have been scrubbed. */
export async function traces(db: WriteDb & { key: Uint8Array }, text: string) {
  await scrub({ db, key: db.key });
  return (await findTraces({ db, key: db.key }, path.dirname(db.connection.name), text)).found;
}
