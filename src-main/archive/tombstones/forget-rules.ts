import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { createCleaner } from '../../text/cleaning/clean.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import type { ForgetRule, ForgetRules } from '../../text/cleaning/fingerprints.ts';
import { redactKnownShapes } from '../../text/redaction/redact.ts';
import { withoutErasedWork } from './erased-work.ts';
import { recordErasure } from './last-erasure.ts';

export function readForgetRules(db: ReadDb, clauses = 'ORDER BY digest', ...values: unknown[]): ForgetRules {
  return db
    .all<ForgetRule & { any_case?: number }>(`SELECT * FROM forget_rules ${clauses}`, ...values)
    .map(({ key, length, anchor, fingerprint, digest, any_case }) => ({
      key,
      length,
      anchor,
      fingerprint,
      digest,
      ...(any_case && { anyCase: true }),
    }));
}

export function saveForgetRules(db: WriteDb, rules: ForgetRules): void {
  const revision = recordErasure(db);
  for (const { anyCase, ...rule } of rules)
    db.insert('forget_rules', { ...rule, any_case: anyCase ? 1 : 0, revision });
}

/** Differs once there are new rules. */
export function rulesRevision(db: ReadDb): number {
  return db.value<number | null>('SELECT max(revision) FROM forget_rules') ?? 0;
}

/** For text that is new to the user's workspaces. */
export function currentCleaner(db: ReadDb): Cleaner {
  return minding(db, createCleaner(readForgetRules(db)));
}

/** For text that has passed an earlier version's rules and may be the only copy. It removes nothing on a guess. */
export function cautiousCleaner(db: ReadDb): Cleaner {
  return minding(db, createCleaner(readForgetRules(db), redactKnownShapes));
}

/** Both also take out the kept work that has been erased. */
function minding(db: ReadDb, cleaner: Cleaner): Cleaner {
  const withoutErased = withoutErasedWork(db);
  return { ...cleaner, message: (message) => cleaner.message(withoutErased(message)) };
}
