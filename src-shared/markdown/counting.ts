import { occurrencesOf } from '../occurrences.ts';
import { shownText } from './shown.ts';
import type { Form } from './shown.ts';

/** What can stand inside a word of the page without showing, links apart, as in "`Job`s". */
const HIDDEN_IN_A_WORD = /[*~`]/g;
/** A block of code that is one by any reading. One that is never closed takes the rest, so as to be read only once. */
const PLAIN_FENCES = /(?<=^|\n)```[\w+#-]*(?:(\n[^]*?\n)```(?=\n|$)|\n[^]*)/g;
/** What can hide letters: a link, a fence and a task's tick. */
const HIDES_LETTERS = /\]\(|```|~~~|\[x\]/i;

const withoutFences = (source: string) => source.replace(PLAIN_FENCES, (all, code?: string) => code ?? all);

/**
 * Gives a function that counts a text in a message as it is shown. Laying out every message of a long chat would be
 * slow, so it goes by the source where that cannot make a difference.
 */
export function shownCounter(wanted: string): (source: string, form: Form) => number {
  const pattern = occurrencesOf([wanted]);
  const countIn = (text: string) => text.match(pattern)?.length ?? 0;
  const words = (wanted.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => occurrencesOf([word]));
  const isOneWord = /^\p{L}+$/u.test(wanted);
  const joined = (source: string) => source.replace(HIDDEN_IN_A_WORD, '');
  const mayMatch = (source: string) =>
    source.includes('](') ||
    words.every((word) => source.search(word) >= 0 || joined(source).search(word) >= 0);

  function countWord(source: string): number | undefined {
    const text = source.includes('```') ? withoutFences(source) : source;
    if (HIDES_LETTERS.test(text)) return undefined;
    // The page has at least what the source has, and at most what it has with every sign hidden.
    const least = countIn(text);
    return wanted.length === 1 || countIn(joined(text)) === least ? least : undefined;
  }

  return (source, form) => {
    if (!mayMatch(source)) return 0;
    const known = isOneWord && form !== 'source' ? countWord(source) : undefined;
    return known ?? countIn(shownText(source, form));
  };
}
