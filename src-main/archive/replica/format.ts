import type { ReadDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';

/**
 * Goes up with each new kind of record or field, which has every computer read again what it had passed over.
 * Fields that a reader does not know are ignored, and a record that it does not know is kept: see `kept-records.ts`.
 */
export const RECORD_FORMAT = 2;

/** The format that the kept records were last tried with. */
export const keptFormat = setting('kept-records-format', 0);

export function hasUntriedRecords(db: ReadDb): boolean {
  return keptFormat.read(db) < RECORD_FORMAT && db.value('SELECT 1 FROM kept_records') !== undefined;
}
