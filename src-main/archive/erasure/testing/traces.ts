import { scrub } from '#testing/database.ts';
import { findTraces } from '../../../features/erasure/traces.ts';
import type { WriteDb } from '../../../platform/database/database.ts';

/** Where a text is to be found in a test database's folder, once erasures have been scrubbed. */
export async function traces(db: WriteDb, text: string) {
  await scrub(db);
  db.close();
  const { found, unreadable } = await findTraces({ file: db.file, key: db.key, text });
  return [...found, ...unreadable];
}
