import { cleanMessagesAgain, cleanTitlesAndNotesAgain } from '../../archive/erasure/clean-again.ts';
import { recordErasure } from '../../archive/tombstones/events.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';
import { REDACTION_VERSION } from '../../text/redaction/redact.ts';

const MESSAGES_PER_STEP = 500;

/** The rules that all stored text has passed. */
const redactedWith = setting('redaction-version', 0);
const progress = setting('redaction-progress', { version: 0, afterKey: 0, altered: false });

export function isRedactionOutdated(db: ReadDb): boolean {
  return redactedWith.read(db) < REDACTION_VERSION;
}

/** Takes the next few stored messages through today's rules, and after the last, the titles and notes. */
export function redactSomeAgain(db: WriteDb): void {
  const saved = progress.read(db);
  const afterKey = saved.version === REDACTION_VERSION ? saved.afterKey : 0;
  const cleaner = currentCleaner(db);
  const keys = db.column<number>(
    'SELECT key FROM messages WHERE key > ? ORDER BY key LIMIT ?',
    afterKey,
    MESSAGES_PER_STEP,
  );
  const last = keys.at(-1);
  if (last !== undefined) {
    const altered = cleanMessagesAgain(db, cleaner, keys) || saved.altered;
    progress.write(db, { version: REDACTION_VERSION, afterKey: last, altered });
    return;
  }
  // Announced once, at the end: each announcement has the backups written anew.
  if (cleanTitlesAndNotesAgain(db, cleaner) || saved.altered) recordErasure(db);
  progress.write(db, { version: 0, afterKey: 0, altered: false });
  redactedWith.write(db, REDACTION_VERSION);
}
