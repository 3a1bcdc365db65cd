import { stemmer } from 'stemmer';
import { occurrencesOf } from '#shared/occurrences.ts';
import { partsOf, PICTURES, SIGNED_NAME, UNSPACED, wordsOf } from '../../text/words/terms.ts';
import type { Phrase } from './query.ts';

/** The ways in which one thing that a query asks for may be written. */
export interface Pattern {
  phrases: Phrase[];
  /** A phrase whose last word, in lower case, may go on. */
  prefix?: Phrase;
  /** Other forms of its words do not count. */
  isExact?: boolean;
  /** Text with no word in it. */
  signs?: string;
}

export interface Occurrence<Of> {
  of: Of;
  start: number;
  end: number;
}

interface Token {
  word: string;
  start: number;
  end: number;
}

const ALONE = String.raw`[${UNSPACED}${PICTURES}]`;
const WORD = new RegExp(
  String.raw`${SIGNED_NAME}|${ALONE}|[[\p{L}\p{N}\p{M}\u00ad\u200c\u200d]--${ALONE}]+`,
  'gv',
);
const ASCII_WORD = new RegExp(String.raw`${SIGNED_NAME}|[A-Za-z\d]+`, 'g');
const IS_PLAIN = /^[a-z\d]+$/i;
const NOT_ASCII = /[^\0-\x7f]/;
const MAY_HAVE_PARTS = /.[A-Z]/;

/** Finds patterns in real text as the index finds them in its terms, and says where. */
export function createMatcher<Of extends Pattern>(
  patterns: readonly Of[],
): (text: string) => Occurrence<Of>[] {
  const stemsOf = (phrase: Phrase) => phrase.map((word) => stemmer(word));
  const wanted = patterns.flatMap((of) =>
    of.phrases.map((phrase) => ({ of, phrase, stems: stemsOf(phrase) })),
  );
  const byFirstStem = Map.groupBy(wanted, ({ stems }) => stems[0]);
  const prefixed = patterns.flatMap((of) =>
    of.prefix ? [{ of, stems: stemsOf(of.prefix.slice(0, -1)), last: of.prefix.at(-1) ?? '' }] : [],
  );
  // Stemming is slow. It changes only the end of a word, so most words can be passed over by their start.
  const starts = new Set(wanted.flatMap(({ stems }) => stems.map((stem) => stem.slice(0, 2))));
  const stemsByWord = new Map<string, string>();

  function stemOf(word = ''): string {
    if (!starts.has(word.slice(0, 2)) && !starts.has(word.charAt(0))) return word;
    let stem = stemsByWord.get(word);
    if (stem === undefined) stemsByWord.set(word, (stem = stemmer(word)));
    return stem;
  }

  function occurrencesIn(tokens: Token[]): Occurrence<Of>[] {
    const found: Occurrence<Of>[] = [];
    const words = tokens.map(({ word }) => word.toLowerCase());
    const hasStems = (index: number, stems: string[]) =>
      stems.every((stem, offset) => stem === stemOf(words[index + offset]));
    const hasWords = (index: number, phrase: Phrase) =>
      phrase.every((word, offset) => word.toLowerCase() === words[index + offset]);
    const add = (of: Of, first: number, last: number) =>
      found.push({ of, start: tokens[first]?.start ?? 0, end: tokens[last]?.end ?? 0 });

    for (let index = 0; index < words.length; index++) {
      for (const { of, phrase, stems } of byFirstStem.get(stemOf(words[index])) ?? []) {
        if (of.isExact ? hasWords(index, phrase) : hasStems(index, stems))
          add(of, index, index + stems.length - 1);
      }
      for (const { of, stems, last } of prefixed) {
        if (words[index + stems.length]?.startsWith(last) && hasStems(index, stems))
          add(of, index, index + stems.length);
      }
    }
    return found;
  }

  return (text) => {
    const tokens = tokensOf(text);
    const parts = tokens.filter(({ word }) => MAY_HAVE_PARTS.test(word)).flatMap(splitToken);
    const signs = patterns.flatMap((of) => signsIn(text, of));
    return [...occurrencesIn(tokens), ...occurrencesIn(parts), ...signs].sort((a, b) => a.start - b.start);
  };
}

function signsIn<Of extends Pattern>(text: string, of: Of): Occurrence<Of>[] {
  const matches = of.signs ? [...text.matchAll(occurrencesOf([of.signs]))] : [];
  return matches.map(({ 0: signs, index }) => ({ of, start: index, end: index + signs.length }));
}

function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: written, index: start } of text.matchAll(NOT_ASCII.test(text) ? WORD : ASCII_WORD)) {
    const end = start + written.length;
    if (IS_PLAIN.test(written)) tokens.push({ word: written, start, end });
    else for (const word of wordsOf(written)) tokens.push({ word, start, end });
  }
  return tokens;
}

function splitToken({ word, start, end }: Token): Token[] {
  let next = start;
  return partsOf(word).map((part) => ({
    word: part,
    start: Math.min(next, end),
    end: Math.min((next += part.length), end),
  }));
}
