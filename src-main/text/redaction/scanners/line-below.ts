import { API_KEY, PASSWORD, type Meaning } from '../names.ts';
import { endOf, MARGIN, matchAt } from '../patterns.ts';
import { UUID } from '../randomness.ts';
import { readValue, type Value } from '../reading.ts';
import { Bar, higherBar, isSecret } from '../values.ts';
import { changesSubject } from './mentions.ts';
import type { Report } from './scanner.ts';
import { hasIdPrefix } from './unknown-tokens.ts';

const REST_OF_SENTENCE = String.raw`[A-Za-z ,'()\u00c0-\uffff]{0,48}[.:!*\`]{0,3} ?\r?\n`;
const FENCE = String.raw`[\`~]{3}\w{0,12}\r?\n`;
const ALONE_ON_ITS_LINE = String.raw`(?=\S{7,4096} {0,9}(?![^\r\n"]))`;
const BELOW = new RegExp(
  String.raw`(?=(${REST_OF_SENTENCE}))\1(?=(${MARGIN}(?:${FENCE}${MARGIN})?))\2${ALONE_ON_ITS_LINE}`,
  'y',
);
/** The line ends with the name, or announces what comes. */
const ANNOUNCES = /^\W*$|(?: is| was|[:：])\W*$/;
/** The name ends a path or a row of headings. */
const IN_A_LIST = /(?<=[/,][\w-]{1,64})/y;
const DRAWN = /^[\w+/.~:-]+=*$/;
const COMMIT = /^[\da-f]{40}$/;

/** A value on a line of its own or in a fence, under the line that names it. Returns its end, or else the name's. */
export function scanLineBelow(
  text: string,
  nameEnd: number,
  meaningOfName: () => Meaning | undefined,
  report: Report,
): number {
  const below = matchAt(BELOW, text, nameEnd);
  if (!below) return nameEnd;
  const [, rest = '', gap = ''] = below;
  const value = readValue(text, endOf(below));
  if (!/\d|[a-z][A-Z].*[a-z][A-Z]/.test(value.text) || !isSecret(value, Bar.password)) return nameEnd;
  const meaning = !changesSubject(rest) && !matchAt(IN_A_LIST, text, nameEnd) && meaningOfName();
  if (!meaning || !fits(value, meaning, ANNOUNCES.test(rest) || /[`~]/.test(gap))) return nameEnd;
  report(value.start, value.end, meaning.kind);
  return value.end;
}

function fits(value: Value, meaning: Meaning, isAnnounced: boolean): boolean {
  if (hasIdPrefix(value.text) || meaning.account) return false;
  if (meaning === PASSWORD && isAnnounced) return !UUID.test(value.text);
  if (UUID.test(value.text) || COMMIT.test(value.text)) return meaning === API_KEY && isAnnounced;
  return DRAWN.test(value.text) && isSecret(value, higherBar(meaning.bar, Bar.random));
}
