import type { Cleaner } from '../redaction/clean.ts';
import type { Part } from './history.ts';
import { cleanInput, shortInput, tokensOf, toolName, withinTokens, withoutMiddle } from './sizes.ts';

/** In characters: the most of one call's result or input, and what is left of them when they shrink. */
const CALL = { most: 20_000, least: 200 };
const SHRUNK = '[Left out to save space]';
/** The most of the budget that one message may take. */
const LARGEST_SHARE = 1 / 4;

export type Fitted = Part & { tokens: number; shortened: boolean };

/** A part, cleaned, at its smallest. `grow` gives it as whole as it may go. */
interface Candidate {
  least: Fitted;
  grow(): Fitted;
}

/**
 * Cleans the parts and fits them into a number of tokens. The oldest tool results shrink first, and then the oldest
 * turns go. With `keepsOpening` the first part stays, as it says what the task is.
 */
export function fit(parts: Part[], tokens: number, cleaner: Cleaner, keepsOpening: boolean): Fitted[] {
  const candidateOf = (part: Part) => candidate(part, tokens * LARGEST_SHARE, cleaner);
  const opening = keepsOpening ? parts.slice(0, 1).map(candidateOf) : [];
  const roomBeside = (chosen: Candidate[]) => chosen.reduce((room, { least }) => room - least.tokens, tokens);

  const newest: Candidate[] = [];
  let room = roomBeside(opening);
  for (const part of parts.slice(opening.length).reverse()) {
    const next = candidateOf(part);
    room -= next.least.tokens;
    if (room < 0) break;
    newest.push(next);
  }
  // Half a turn would read as the answer to another prompt. But a long one is better than nothing.
  const oldestPrompt = newest.findLastIndex(({ least }) => least.role === 'user');
  if (room < 0 && oldestPrompt >= newest.length / 2) newest.length = oldestPrompt + 1;

  const chosen = [...newest, ...opening];
  room = roomBeside(chosen);
  let isFull = false;
  const fitted = chosen.map((each) => {
    const grown = isFull ? each.least : each.grow();
    isFull ||= grown.tokens - each.least.tokens > room;
    if (isFull) return each.least;
    room -= grown.tokens - each.least.tokens;
    return grown;
  });
  return fitted.reverse();
}

function candidate(part: Part, largest: number, cleaner: Cleaner): Candidate {
  const measured = (made: Part, shortened: boolean): Fitted => ({
    ...made,
    tokens: tokensOf(made),
    shortened,
  });
  if (part.role !== 'tools') {
    const clean = cleaner.text(part.text).trim() || '[Removed]';
    const text = withinTokens(clean, largest);
    const least = measured({ ...part, text }, text !== clean);
    return { least, grow: () => least };
  }

  const name = toolName(part.call, cleaner);
  const whole = cleanInput(part.call.input, cleaner);
  const sized = (length: number, withResult: boolean) => {
    const input = shortInput(whole, length);
    const clean = withResult ? cleaner.text(part.call.result) : undefined;
    const result = clean === undefined ? SHRUNK : withoutMiddle(clean, length);
    const shortened = result !== clean || JSON.stringify(input) !== JSON.stringify(whole);
    const call = { name, input, result: result.trim() ? result : '[No output]', failed: part.call.failed };
    return measured({ ...part, call }, shortened);
  };
  return {
    least: sized(CALL.least, part.call.result.length <= CALL.least),
    grow: () => sized(Math.min(CALL.most, largest), true),
  };
}
