import type { ReadDb } from '../../platform/database/database.ts';
import { createCleaner } from '../../text/cleaning/clean.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import type { ForgetRule, ForgetRules } from '../../text/cleaning/fingerprints.ts';

export function readForgetRules(db: ReadDb, sinceRevision = 0): ForgetRules {
  return db.all<ForgetRule>(
    'SELECT key, length, anchor, fingerprint, digest FROM forget_rules WHERE revision > ? ORDER BY digest',
    sinceRevision,
  );
}

export function currentCleaner(db: ReadDb): Cleaner {
  return createCleaner(readForgetRules(db));
}
