import { wordsOf } from './patterns.ts';
import { looksRandom } from './randomness.ts';
import type { Span } from './scanners/scanner.ts';
import { Bar, isSecret, TALK_WORD } from './values.ts';

/** Each value costs one more search of the text. */
const MOST_VALUES = 256;
const ONE_LINE = /^.{6,1024}$/;

const HOST_OR_PATH = /^(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?$|^[\w.@~-]*(?:[/\\][a-z\d_.-]+)+$/;
const COUNTING = /^(?:0?12345|(\d)\1+$)/;
const WORD_AND_FEW_DIGITS = /^(?:[a-z_-]+\d{0,2}|[A-Za-z_-]+\d?|[A-Z_]+\d{0,2}|[A-Za-z_]+\d[A-Za-z_]+)$/;
const PASSPHRASE = /^(?:\p{Ll}{3,}[ -]){3,}\p{Ll}{3,}$/u;
const BEFORE_A_NAME = /(?:(?:user(?:name)?|host|database|db|name)["']? ?[:=] ?["']?|:\/\/| -[uUhd] ?)$/i;

/** Whether a removed value could be nothing else, wherever it turns up. */
function isDistinctive(value: string): boolean {
  if (!ONE_LINE.test(value) || HOST_OR_PATH.test(value)) return false;
  if (isSecret({ text: value, quoted: true }, Bar.random)) return true;
  if (/^\d+$/.test(value)) return value.length >= 8 && !COUNTING.test(value);
  const words = wordsOf(value);
  const isStock = (word: string) => TALK_WORD.test(word) || /^\d/.test(word);
  if (PASSPHRASE.test(value)) return !words.some(isStock);
  if (/\s/.test(value) || (/^[\w-]+$/.test(value) && words.every(isStock))) return false;
  if (WORD_AND_FEW_DIGITS.test(value)) return value.length >= 8 && looksRandom(value);
  return /[\d!@#$%^&*+~]/.test(value);
}

function* offsetsOf(value: string, text: string): Generator<number> {
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) yield at;
}

/** In a throwaway setup, the password is often the name of the user or the database too. */
function isAlsoAName(value: string, text: string): boolean {
  return (
    !looksRandom(value) &&
    offsetsOf(value, text).some((at) => BEFORE_A_NAME.test(text.slice(Math.max(0, at - 16), at)))
  );
}

/** Of the secrets found in a text, the values that are safe to remove wherever else they stand, with their kinds. */
export function distinctiveValues(text: string, secrets: Span[]): Map<string, string> {
  const all = new Map(secrets.map(({ start, end, kind }) => [text.slice(start, end), kind]));
  return new Map(
    all
      .entries()
      .filter(([value]) => isDistinctive(value))
      .take(MOST_VALUES)
      .filter(([value]) => !isAlsoAName(value, text)),
  );
}

export function findRepeats(text: string, values: Map<string, string>): Span[] {
  return [...values].flatMap(([value, kind]) =>
    Array.from(offsetsOf(value, text), (start) => ({ start, end: start + value.length, kind })),
  );
}
