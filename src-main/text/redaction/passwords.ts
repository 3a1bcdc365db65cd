import { EAST_ASIAN, FOREIGN_PASSWORDS, FOREIGN_SECRETS, FOREIGN_TALK } from './languages.ts';
import { anyOf } from './patterns.ts';

/** `Tr0ub4dor&3` */
export const ALL_CLASSES =
  /^(?=.*[a-z])(?=.*[A-Z])(?!.*(?:[[\]/(]|%[23][\dA-F]|\$\w+[.$]|[A-Z]{2}#\d+$)).*(?:[!#$%^&*]|@(?![\w.-]*\.\w))/;
/** `Sunshine42` */
export const NAME_AND_NUMBER = /^[A-Z][a-z]\w{2,}\d\d[A-Za-z]?$/;
/** `x7Kq2Lm9` */
export const SHORT_AND_DRAWN =
  /^(?=.*[A-Z])(?=.*[a-z][A-Z\d].*[a-z][A-Z\d])(?!.*[A-Z][a-z]{3}[A-Z][a-z]{3}|.*[a-z]{6})[A-Za-z\d]+$/;
/** `sunshine42`, `otter_2031x!` */
const WORD_AND_NUMBER = /^[A-Za-z]{3,}(?:[_@#!.]?\d{3,}|[@#!]?\d\d)[A-Za-z]{0,3}[!@#$%^&*?]{0,3}$/;

/** Whether a value is put together the way people do it, unlike the name of a version, a step or a variable. */
export function looksLikePassword(value: string): boolean {
  return [ALL_CLASSES, NAME_AND_NUMBER, SHORT_AND_DRAWN, WORD_AND_NUMBER].some((shape) => shape.test(value));
}

export const FOREIGN_LETTER = /[^\P{L}A-Za-z]/u;

/** Not in Georgian, whose labels have no capital either. */
const LOWER_CASE_WORD = /^(?!\p{Script=Georgian})\p{Ll}{6,}$/u;
const IS_TALK = new RegExp(anyOf(FOREIGN_TALK), 'i');
const NAMES_A_SECRET = new RegExp(anyOf(`${FOREIGN_PASSWORDS} ${FOREIGN_SECRETS}`), 'i');
const IS_EAST_ASIAN = new RegExp(EAST_ASIAN);
/** In these scripts a whole sentence has no space, and its numbers stand in the middle. */
const EAST_ASIAN_PASSWORD = new RegExp(
  String.raw`${EAST_ASIAN}[_!@#-]?\d\d[!-~]*$|^\d{4,}${EAST_ASIAN}+$|[A-Za-z]{3}\d{4}`,
);

/**
 * What a value with letters beyond A to Z is: a password by its digits, a plain word, or a word that could as well
 * be a label or a message.
 */
export function foreignForm(value: string): 'mixed' | 'word' | 'label' | undefined {
  if (/[\s，。、：（]/.test(value) || IS_TALK.test(value)) return undefined;
  const isEastAsian = IS_EAST_ASIAN.test(value);
  if (isEastAsian ? EAST_ASIAN_PASSWORD.test(value) : /^(?!\d+-).*\d/.test(value)) return 'mixed';
  if (NAMES_A_SECRET.test(value)) return undefined;
  return LOWER_CASE_WORD.test(value) ? 'word' : 'label';
}
