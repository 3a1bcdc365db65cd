import { randomBytes } from 'node:crypto';
import type { WriteDb } from '../../platform/database/database.ts';
import { cleanerWith } from '../../text/cleaning/clean.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { forgetter, ruleFor } from '../../text/cleaning/fingerprints.ts';
import type { ForgetRules } from '../../text/cleaning/fingerprints.ts';
import { recordErasure } from '../tombstones/events.ts';
import { currentCleaner, readForgetRules } from '../tombstones/forget-rules.ts';
import { cleanMessagesAgain, cleanTitlesAndNotesAgain } from './clean-again.ts';
import { messagesMaybeCut, withoutCutRemains } from './cut-remains.ts';
import { exactOccurrences, withEachLineEnding } from './occurrences.ts';
import { messagesHolding, storedMessages } from './stored-messages.ts';

/** Removes a text from all that is stored, and from all that arrives later. Says how often it occurred. */
export function forget(db: WriteDb, text: string): number {
  return withEachLineEnding(text).reduce((sum, form) => sum + forgetExactly(db, form), 0);
}

function forgetExactly(db: WriteDb, text: string): number {
  // Each key costs a pass over all arriving text, so devices settle on the lowest that they know.
  const key = db.value<string | null>('SELECT min(key) FROM forget_rules') ?? randomBytes(32).toString('hex');
  saveRules(db, [ruleFor(text, key)]);
  const messageKeys = messagesHolding(db, text);
  const { total } = exactOccurrences(db, text, messageKeys);
  const without = forgetter(readForgetRules(db));
  const cleaner = cleanerWith((content) => withoutCutRemains(without(content), text));
  removeFrom(db, cleaner, [...messageKeys, ...messagesMaybeCut(db, text)]);
  return total;
}

/** Takes in the rules of another device or a backup. Those that are new here are applied to all that is stored. */
export function applyForgetRules(db: WriteDb, rules: ForgetRules): void {
  const known = new Set(readForgetRules(db).map((rule) => rule.digest));
  const fresh = rules.filter((rule) => !known.has(rule.digest));
  if (fresh.length === 0) return;
  saveRules(db, fresh);
  const without = forgetter(fresh);
  const keys: number[] = [];
  for (const { key, text, steps = [] } of storedMessages(db, '')) {
    if ([text, ...steps.map((step) => step.detail)].some((part) => without(part) !== part)) keys.push(key);
  }
  removeFrom(db, currentCleaner(db), keys);
}

function saveRules(db: WriteDb, rules: ForgetRules): void {
  const revision = recordErasure(db);
  for (const rule of rules) {
    db.run(
      'INSERT OR IGNORE INTO forget_rules VALUES (:digest, :key, :length, :anchor, :fingerprint, :revision)',
      {
        ...rule,
        revision,
      },
    );
  }
}

function removeFrom(db: WriteDb, cleaner: Cleaner, messageKeys: number[]): void {
  cleanMessagesAgain(db, cleaner, messageKeys);
  cleanTitlesAndNotesAgain(db, cleaner);
}
