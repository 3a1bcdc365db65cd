import { FACT_WORD, type Meaning } from '../names.ts';
import { endOf, matchAt, wordsOf } from '../patterns.ts';
import { peekValue, readValue } from '../reading.ts';
import { Bar, higherBar, isSecret } from '../values.ts';
import type { Report } from './scanner.ts';

/** A list of strings or, after a plural name, also a map, an indented block or the lines of an INI section. */
const OPENING = /(?<=s)(?:["']? ?[:=] ?(?=[[{]|\r?\n)|\](?=\r?\n))|["']? ?[:=] ?(?=\[\s{0,40}["'])/iy;
const ENTRY = /["']?[\s,[{+>-]{1,60}(?:["']?([\w.-]{1,40})["']? ?(?:: ?|= ?(?=[^\s=,])))?/y;

/** The entries of `api_keys` or `[credentials]`, up to the first that is no secret. Returns where they end. */
export function scanCollection(
  text: string,
  nameEnd: number,
  meaningOfName: () => Meaning | undefined,
  report: Report,
): number {
  const opening = matchAt(OPENING, text, nameEnd);
  const meaning = opening && meaningOfName();
  if (!meaning) return nameEnd;

  let end = nameEnd;
  for (let entry = matchAt(ENTRY, text, endOf(opening)); entry; entry = matchAt(ENTRY, text, end)) {
    if (wordsOf(entry[1] ?? '').some((word) => FACT_WORD.test(word))) break;
    if (!isSecret(peekValue(text, endOf(entry)), higherBar(meaning.bar, Bar.random))) break;
    const value = readValue(text, endOf(entry));
    report(value.start, value.end, meaning.kind);
    end = value.end;
  }
  return end;
}
