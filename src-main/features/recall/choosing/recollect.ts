import type { Recollection } from '#shared/api/recall.ts';
import {
  CONTEXT_CHARACTERS,
  fitting,
  framed,
  heading,
  inert,
  SPEAKERS,
} from '../../../text/quoting/frame.ts';
import { repeatsWithheld } from '../marks.ts';
import { alreadyHeld } from '../records.ts';
import type { Vantage } from '../vantage.ts';
import { findCandidates } from './candidates.ts';
import type { Candidate, Line } from './candidates.ts';

const ADVICE = 'Where passages disagree, the later date holds. The afterword `read` tool opens an id.';
const MOST_PASSAGES = 3;
/** Shares of the best match's score, under which a passage is only noise. */
const WEAKEST = { beside: 0.62, later: 0.4 };

/** What to add to a prompt, which is usually nothing. `unrecorded` are ids that the session has just been given. */
export function recollect(
  vantage: Vantage,
  prompt: string,
  unrecorded: readonly string[] = [],
): Recollection {
  const { db, asker, withheld } = vantage;
  const isWithheld = (candidate: Candidate) =>
    candidate.lines.some(({ id }) => withheld.has(id)) ||
    substanceOf(candidate).every(({ id }) => repeatsWithheld(db, id));
  const allowed = findCandidates(vantage, prompt).filter((candidate) => !isWithheld(candidate));
  // What the session has is dropped last, or asking twice would dredge up the next best.
  const chosen = best(allowed);
  const ids = chosen.map(({ id }) => id);
  const held = new Set([...unrecorded, ...alreadyHeld(db, asker, ids)]);
  const parts = chosen
    .filter(({ id }) => !held.has(id))
    .map((candidate) => ({ candidate, text: describe(candidate) }));
  const shown = fitting(ADVICE, parts, CONTEXT_CHARACTERS);
  if (shown.length === 0) return { context: '', passages: [] };
  return {
    context: framed(
      ADVICE,
      shown.map(({ text }) => text),
    ),
    passages: shown.map(({ candidate }) => candidate.lines.map(({ id, start, end }) => ({ id, start, end }))),
  };
}

const newestFirst = (a: Candidate, b: Candidate) => b.at.localeCompare(a.at);
const hereFirst = (a: Candidate, b: Candidate) => Number(b.isHere) - Number(a.isHere);
const strongestFirst = (a: Candidate, b: Candidate) => b.score - a.score || newestFirst(a, b);

function best(candidates: Candidate[]): Candidate[] {
  const distinct = withoutRepeats(candidates.sort(strongestFirst));
  const top = distinct.find(({ isClear }) => isClear);
  if (!top) return [];
  const strong = distinct.filter(({ isClear, score }) => isClear && score >= WEAKEST.beside * top.score);
  // A correction is often terser than what it corrects, so the last word on the subject always has a place.
  const [last = top] = distinct
    .filter(({ isClear, isHere }) => isClear || isHere || !top.isHere)
    .filter(({ score, isMereQuestion }) => !isMereQuestion && score >= WEAKEST.later * top.score)
    .sort(newestFirst);
  return [...new Set([top, last, ...strong.sort(hereFirst)])]
    .slice(0, MOST_PASSAGES)
    .sort((a, b) => hereFirst(a, b) || newestFirst(a, b));
}

/** One passage for each turn, and one for what was said many times. */
function withoutRepeats(candidates: Candidate[]): Candidate[] {
  const byOpening = Map.groupBy(candidates, ({ lines }) => lines[0]?.id);
  const turns = [...byOpening.values()].flatMap((same) => same.slice(0, 1));
  const bySubstance = Map.groupBy(turns, (turn) =>
    substanceOf(turn)
      .map(({ text }) => text)
      .join(),
  );
  return [...bySubstance.values()].flatMap((same) => same.slice(0, 1));
}

/** The lines that say something, which "Noted." does not. */
function substanceOf({ lines, isMereQuestion }: Candidate): Line[] {
  return isMereQuestion ? lines : lines.filter(({ cues }) => cues.length > 0);
}

function describe(candidate: Candidate): string {
  const lines = candidate.lines.map(({ role, text }) => `${SPEAKERS[role]}: ${inert(text)}`);
  return [heading(candidate), ...lines].join('\n');
}
