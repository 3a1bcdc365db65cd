// Version 0.1 deletes a line of tool work alone, also one that a later version cut from a run and sent to it.
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';
import { isErased } from '../tombstones/tombstones.ts';
import { withWholeRuns } from '../tombstones/tool-runs.ts';
import { erase } from './erase.ts';

const takesWholeRuns = setting('deletions-take-whole-runs', false);
const ERASED = "SELECT id FROM tombstones WHERE kind = 'message'";

export function mayHavePartlyErasedRuns(db: ReadDb): boolean {
  return !takesWholeRuns.read(db) && db.value(ERASED) !== undefined;
}

export function eraseRestOfRuns(db: WriteDb): void {
  const messages = withWholeRuns(db, db.column(ERASED)).filter((id) => !isErased(db, 'message', id));
  if (messages.length > 0) erase(db, { messages });
  takesWholeRuns.write(db, true);
}
