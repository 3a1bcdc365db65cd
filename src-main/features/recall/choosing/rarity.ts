import { keyOf } from '../../../archive/words/row-id.ts';
import type { SearchableDb } from '../../../archive/words/word-index.ts';
import { anyOf, readNewestPostings, union } from '../../search/postings.ts';
import type { Postings } from '../../search/postings.ts';
import { rarity } from '../../search/reading.ts';
import { endsOf } from './cues.ts';
import type { Cue, Wording } from './cues.ts';

/** What the index has for a cue. */
export interface Reading {
  cue: Cue;
  postings: Postings;
  /** False for a word too common to be read in full. Its postings are the newest, and those beside the rarest word. */
  isWhole: boolean;
  idf: number;
}

/** How much of the index one prompt may read, however long the history is. */
const BUDGET = { words: 32, postings: 10_000, postingsOfWord: 1_000 };
const BESIDE_RAREST = { words: 3, postings: 250 };
/** Makes up for a history that is too short for its counts to mean anything. */
const IMAGINED_MESSAGES = 400;

/** Rarest first. */
export function readCues(db: SearchableDb, { cues }: Wording, messages: number): Reading[] {
  const wanted = endsOf(cues, BUDGET.words);
  const limit = Math.min(BUDGET.postingsOfWord, Math.ceil(BUDGET.postings / wanted.length));
  const lastKey = db.value<number>('SELECT max(key) FROM messages') ?? 0;
  const readings = wanted.map((cue) => {
    const postings = readNewestPostings(db, outsideKeptWork(anyOf(cue.phrases)), limit);
    const isWhole = postings.length < limit;
    const passed = isWhole ? messages : Math.min(messages, lastKey - keyOf(postings[0] ?? 0));
    return { cue, postings, isWhole, idf: rarity(postings.length, passed) };
  });
  readings.sort((a, b) => b.idf - a.idf);

  const [rarest, ...others] = readings.filter(({ postings }) => postings.length > 0);
  const common = others.filter(({ isWhole }) => !isWhole).slice(0, BESIDE_RAREST.words);
  if (rarest) for (const word of common) readTogether(db, [rarest, word]);
  return readings;
}

/** Errors and diffs are never recalled, and would make every word of the code look common. */
function outsideKeptWork(expression: string): string {
  return `- kept: (${expression})`;
}

/** An old fact is among the newest messages of neither word. */
function readTogether(db: SearchableDb, words: Reading[]): void {
  const all = words.map(({ cue }) => `(${anyOf(cue.phrases)})`).join(' AND ');
  const shared = readNewestPostings(db, outsideKeptWork(all), BESIDE_RAREST.postings);
  for (const word of words) word.postings = union([word.postings, shared]);
}

/**
 * Lowers the words and pairs that this user's history is full of. Rarity counts against the size of the history, as
 * more meets by chance in a longer one. It is squared because everyday words come in company: three that are fairly
 * common say less than one that is rare.
 */
export function weighByHistory({ cues, sentences }: Wording, readings: Reading[], messages: number): void {
  const allowance = Math.log(1 + IMAGINED_MESSAGES / (messages + 1));
  const worth = (idf: number) => Math.min(1, (idf + allowance) / Math.log(messages + IMAGINED_MESSAGES)) ** 2;
  const byCue = new Map(readings.map((reading) => [reading.cue, reading]));
  for (const cue of cues) cue.importance *= worth(byCue.get(cue)?.idf ?? 0);
  for (const pair of sentences.flatMap(({ pairs }) => pairs)) {
    const [first, second] = pair.parts.map((part) => byCue.get(part));
    pair.importance *= first && second ? worth(idfTogether(first, second, messages)) : 0;
  }
}

/** Common words are read only in part, so two are never taken to be rarer together than chance would make them. */
function idfTogether(first: Reading, second: Reading, messages: number): number {
  const shared =
    first.postings.length + second.postings.length - union([first.postings, second.postings]).length;
  return Math.min(rarity(shared, messages), first.idf + second.idf);
}
