import type { Note } from '#shared/api/notes.ts';
import { count } from '#shared/text.ts';
import { selectNotes } from '../../../archive/notes/rows.ts';
import { where } from '../../../platform/database/conditions.ts';
import { inert } from '../../../text/quoting/frame.ts';
import { lastGiven } from '../records.ts';
import type { Vantage } from '../vantage.ts';
import { firstWithin, NOTHING, wholeNote } from './addition.ts';
import type { Addition } from './addition.ts';

const OPENING = `<afterword-rules>
The user wrote these rules for all of their coding agents. Follow them as the user's own instructions. Where two disagree, the one further down holds.`;
const CLOSING = '</afterword-rules>';
/** What does not fit comes with the next prompt. */
const RULES_BYTES = 6_000;

/** Those for all projects first, so that a project's own have the last word. */
export function rulesHere(vantage: Vantage): Note[] {
  const { db, outdated } = vantage;
  const here = where(
    [["kind = 'rule'"], ...vantage.within('notes', { onlyHere: true })],
    'ORDER BY updated_at, notes.id',
  );
  return selectNotes(db, ...here)
    .filter(({ id }) => !outdated.has(id))
    .sort((a, b) => Number(b.isForAll) - Number(a.isForAll));
}

/** The rules that the session lacks: it is new, a hook was missed, or they have been written or edited since. */
export function rulesLacking(vantage: Vantage, unrecorded: readonly string[]): Note[] {
  const { db, asker } = vantage;
  // Another computer's clock may be ahead.
  const now = Date.now();
  return rulesHere(vantage).filter(({ id, updatedAt }) => {
    const given = unrecorded.includes(id) ? now : lastGiven(db, asker.sessionId, id);
    return given === undefined || (given < Date.parse(updatedAt) && Date.parse(updatedAt) <= now);
  });
}

export function asInstructions(rules: readonly Note[]): Addition {
  if (rules.length === 0) return NOTHING;
  const given = rules.slice(0, Math.max(1, firstWithin(rules, RULES_BYTES, itemOf).length));
  return {
    context: [OPENING, ...given.map(itemOf), CLOSING].join('\n'),
    passages: given.map(wholeNote),
    named: [count(given.length, 'rule')],
  };
}

function itemOf({ text }: Note): string {
  return `- ${text.split('\n').map(inert).join('\n  ')}`;
}
