import { FOREIGN_LETTER, foreignForm, looksLikePassword } from './passwords.ts';
import { wordsOf } from './patterns.ts';
import { looksRandom } from './randomness.ts';
import type { Span } from './scanners/scanner.ts';
import { Bar, isSecret, TALK_WORD } from './values.ts';

/** Each value costs one more search of the text. */
const MOST_VALUES = 256;
const ONE_LINE = /^.{6,1024}$/;

const HOST_OR_PATH = /^(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?$|^[\w.@~-]*(?:[/\\][a-z\d_.-]+)+$/;
const COUNTING = /^(?:0?12345|(\d)\1+$)/;
/** `server01` is a poor password and a fine name. */
const NUMBERED_NAME = /^(?:[a-z_-]+|[A-Z_]+)\d\d$/;
const PASSPHRASE = /^(?:\p{Ll}{3,}[ -]){3,}\p{Ll}{3,}$|^(?=.{16})(?=.*\d)[a-z\d]+(?:-[a-z\d!]+){2,}$/u;
const BEFORE_A_NAME = /(?:(?:user(?:name)?|host|database|db|name)["']? ?[:=] ?["']?|:\/\/| -[uUhd] ?)$/i;

/** Whether a removed value could be nothing else, wherever it turns up. */
function isDistinctive(value: string): boolean {
  if (!ONE_LINE.test(value) || HOST_OR_PATH.test(value)) return false;
  if (isSecret({ text: value, quoted: true }, Bar.random)) return true;
  if (/^\d+$/.test(value)) return value.length >= 8 && !COUNTING.test(value);
  if (FOREIGN_LETTER.test(value)) return foreignForm(value) === 'mixed';
  const isStock = wordsOf(value).every((word) => TALK_WORD.test(word) || /^\d/.test(word));
  if (isStock && /^[\w -]+$/.test(value)) return false;
  if (PASSPHRASE.test(value)) return true;
  if (/\s/.test(value) || NUMBERED_NAME.test(value)) return false;
  return looksLikePassword(value) || (value.length >= 8 && looksRandom(value));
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
