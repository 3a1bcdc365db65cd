import { AUTHORIZATION, COOKIE, type Meaning, meaningOf, NAME_CUE, PASSWORD } from '../names.ts';
import { endOf, matchAt } from '../patterns.ts';
import { type Bar, isSecret, readValue, type Value } from '../values.ts';
import { scanCookies } from './cookies.ts';
import { linkAt } from './links.ts';
import type { Report } from './scanner.ts';

const NAME_START = /(?<=([\w.-]{0,64}))/y;
const NAME_END = /[\w-]{0,64}(?:\.(?:value|prod|key|token|secret|password)\b)?/y;
/** Most cues are words in a sentence, followed by another short word. */
const PROSE = /[.,]? (?!(?:is|to|by|or|with|string|value)\b)[a-z]{1,12}[.,]?\s|[./]/y;
const SCHEME =
  /["'`]?(?:Bearer|Basic|Token|Bot|Api-?Key|Key|OAuth|Negotiate|NTLM|[A-Z][\w-]{1,20}) +(?:token=)?/iy;
/** The end of a rejected value is read again, as it may hold the next name. */
const REREAD_LENGTH = 100;

/** A name, any language's separator, and a value: settings, code, headers, queries and long flags. */
export function scanNamedValues(text: string, report: Report): void {
  for (let cue = matchAt(NAME_CUE, text, 0); cue;) {
    const nameEnd = endOf(cue) + (matchAt(NAME_END, text, endOf(cue))?.[0].length ?? 0);
    const next = matchAt(PROSE, text, nameEnd) ? nameEnd : scanValueOf(text, cue.index, nameEnd, report);
    cue = matchAt(NAME_CUE, text, next);
  }
}

/** Returns the offset from which to look for the next name. */
function scanValueOf(text: string, cueStart: number, nameEnd: number, report: Report): number {
  const link = linkAt(text, nameEnd);
  if (!link) return nameEnd;
  const nameStart = cueStart - (matchAt(NAME_START, text, cueStart)?.[1]?.length ?? 0);
  const meaning = meaningOf(
    text.slice(nameStart, nameEnd),
    text.slice(Math.max(0, nameStart - 16), nameStart),
  );
  if (!meaning) return nameEnd;

  const cookiesEnd = meaning === COOKIE ? scanCookies(text, link.end, report) : link.end;
  if (cookiesEnd > link.end) return cookiesEnd;

  const scheme = meaning === AUTHORIZATION && matchAt(SCHEME, text, link.end);
  const value = readValue(text, scheme ? endOf(scheme) : link.end);
  const linkBar = value.quoted || scheme ? link.quoted : link.bare;
  if (linkBar === undefined || !fits(value, meaning, linkBar))
    return Math.max(nameEnd, value.end - REREAD_LENGTH);
  report(value.start, value.end, meaning.kind);
  return value.end;
}

/** Lower-case words joined up, such as `tls-cert-2`, name a token or a key far more often than they are one. */
const SLUG = /^[a-z]+\d{0,4}(?:[_.:/-](?:[a-z]+\d{0,4}|\d{1,4}))+$/;

function fits(value: Value, meaning: Meaning, linkBar: Bar): boolean {
  if (meaning.kind !== PASSWORD.kind && (value.text.length < 8 || SLUG.test(value.text.slice(0, 256))))
    return false;
  return isSecret(value, linkBar > meaning.bar ? linkBar : meaning.bar);
}
