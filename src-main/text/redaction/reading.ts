import { EAST_ASIAN } from './languages.ts';
import { matchAt } from './patterns.ts';

/** What a value is judged by. */
export interface WrittenValue {
  text: string;
  quoted: boolean;
  /** Backticks may hold a literal or, in Markdown, any piece of code. */
  inBackticks?: boolean;
}

export interface Value extends WrittenValue {
  start: number;
  end: number;
}

/** A value is judged by its beginning, which bounds the work. */
export const JUDGED_LENGTH = 256;

/** Python, C# and Rust put a letter or a sign before some strings. */
const OPENING_QUOTE = /(?:[bruNL@]?(?:"""|["'])|[`“‘「『«„])/y;
const QUOTED = /"(.{0,256}?)"(?!\w)|'(.{0,256}?)'(?!\w)|`(.{0,256}?)`|[“‘「『«„](.{0,256}?)[”’」』»“]/y;
/** Ends at a space, a quote, East Asian text, a closing tag or the next `name=` of a list. */
const BARE_END =
  /[\s"'`\u2000-\u206f\u2190-\uffff]|<\/|\]\]>|\)?\]\(|[&;,](?:amp;)?[A-Za-z_][\w .-]{0,30}=|$/g;
/** With no spaces to go by, such a value ends after its number, unless that counts something, or with its line. */
const EAST_ASIAN_VALUE = new RegExp(
  String.raw`[A-Za-z]{0,32}${EAST_ASIAN}{2,16}(?:\d{4}(?![年년])|\d\d(?!\d?${EAST_ASIAN}))[\w!@#$%^&*+.-]{0,64}|${EAST_ASIAN}{2,24}(?![^\s"'])`,
  'y',
);
const TRAILING_PUNCTUATION = /(?:[.,;:)\]}\\]{1,4}|\*\*)$/;
/** Dots after the first few characters of a token stay with it, as they say that the rest is not shown. */
const CUT_SHORT = /^[\w-]{16,24}\.{3}/;

/** Reads the quoted string or the bare word that begins at an offset. */
export function readValue(text: string, offset: number): Value {
  const start = offset + (matchAt(OPENING_QUOTE, text, offset)?.[0].length ?? 0);
  const quoted = start > offset ? matchAt(QUOTED, text, start - 1)?.[0].slice(1, -1) : undefined;
  const value = quoted ?? readBare(text, start);
  const inBackticks = text[offset] === '`';
  return { text: value, start, end: start + value.length, quoted: quoted !== undefined, inBackticks };
}

function readBare(text: string, start: number): string {
  const word =
    matchAt(EAST_ASIAN_VALUE, text, start)?.[0] ?? text.slice(start, matchAt(BARE_END, text, start)?.index);
  return CUT_SHORT.exec(word)?.[0] ?? word.replace(TRAILING_PUNCTUATION, '');
}

/** Reads no more of a value than is judged, for scanners that may try many values within one long word. */
export function peekValue(text: string, offset: number): WrittenValue {
  return readValue(text.slice(offset, offset + JUDGED_LENGTH), 0);
}
