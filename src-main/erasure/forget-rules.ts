import type { ReadDb } from '../workspace/database.ts';
import type { ForgetRule } from './fingerprints.ts';

/** Plain data that recognises the texts that the user had removed everywhere. */
export type ForgetRules = readonly ForgetRule[];

/** Among a message's kinds of secret, the one that says that a rule changed it. */
export const FORGOTTEN = 'Text you removed';

export function readForgetRules(db: ReadDb, sinceRevision = 0): ForgetRules {
  return db.all<ForgetRule>(
    'SELECT key, length, anchor, fingerprint, digest FROM forget_rules WHERE revision > ? ORDER BY digest',
    sinceRevision,
  );
}
