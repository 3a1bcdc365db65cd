import { AUTHORIZATION, COOKIE, type Meaning, meaningOf, nextNameCue, PASSWORD } from '../names.ts';
import { endOf, matchAt } from '../patterns.ts';
import { Bar, isSecret, readValue, type Value } from '../values.ts';
import { scanColumns } from './columns.ts';
import { type Link, linkAt } from './links.ts';
import { scanParameters } from './parameters.ts';
import type { Report } from './scanner.ts';

const NAME_SO_FAR = /(?<=([\w.-]{0,64}))/y;
const REST_OF_NAME = /[\w-]{0,64}(?:\.(?:value|prod|key|token|secret|password)\b)?/y;
/** Most cues are in a sentence, a path or a member access. Ruling these out first saves most of the work. */
const NO_LINK =
  /[.,]? (?!(?:is|to|by|or|for|with|string|value|user?|set)\b)[a-z]{1,12}[.,]?\s|[./;)](?! [|?o])/y;
/** What a test runner prints. */
const TEST_VERDICT = /(?<=--- PASS)|(?<=\bPASS):? +[Tt]est/y;
const LEAD_LENGTH = 16;

const SCHEME = /["'`]?(?:[A-Z][\w-]{1,20}|bearer|basic|token) +/y;
const NAMED_PARAMETER = /[A-Za-z_]{2,24}="?\w/y;
const NEXT_ITEM = /["'],\s{0,40}(?=["'][^"'\s]{16,256}["']\s{0,40}[,\]])/y;
/** The end of a rejected value is read again, as it may hold the next name. */
const REREAD_LENGTH = 100;

/** A name, any language's separator, and a value: settings, code, headers, queries, long flags and tables. */
export function scanNamedValues(text: string, report: Report): void {
  let tableEnd = 0;
  let offset = 0;
  for (let cue; (cue = nextNameCue(text, offset));) {
    const nameEnd = endOf(cue) + (matchAt(REST_OF_NAME, text, endOf(cue))?.[0].length ?? 0);
    offset = nameEnd;
    if (matchAt(NO_LINK, text, nameEnd)) continue;
    if (nameEnd >= tableEnd) tableEnd = scanColumns(text, nameEnd, report);
    offset = Math.max(nameEnd, scanAfterName(text, cue.index, nameEnd, report));
  }
}

/** Returns how far the text has been dealt with. */
function scanAfterName(text: string, cueStart: number, nameEnd: number, report: Report): number {
  const linked = linkAt(text, nameEnd);
  if (!linked || matchAt(TEST_VERDICT, text, nameEnd)) return nameEnd;
  const nameStart = cueStart - (matchAt(NAME_SO_FAR, text, cueStart)?.[1]?.length ?? 0);
  const lead = text.slice(Math.max(0, nameStart - LEAD_LENGTH), nameStart);
  const meaning = linked.link.meaning ?? meaningOf(text.slice(nameStart, nameEnd), lead);
  if (!meaning) return nameEnd;

  const scheme = meaning === AUTHORIZATION ? matchAt(SCHEME, text, linked.valueStart) : null;
  const start = scheme ? endOf(scheme) : linked.valueStart;
  if (meaning === COOKIE || (scheme && matchAt(NAMED_PARAMETER, text, start))) {
    const end = scanParameters(text, start, meaning.kind, report);
    if (end > start) return end;
  }
  return scanValues(text, start, meaning, linked.link, report);
}

/** One value, or each in a list of them. */
function scanValues(text: string, start: number, meaning: Meaning, link: Link, report: Report): number {
  for (let value = readValue(text, start); ;) {
    if (!fits(value, meaning, link)) return value.end - REREAD_LENGTH;
    report(value.start, value.end, meaning.kind);
    const separator = link.quoted === Bar.random && matchAt(NEXT_ITEM, text, value.end);
    if (!separator) return value.end;
    value = readValue(text, endOf(separator));
  }
}

/** Lower-case words joined up, such as `tls-cert-2`, name a token or a key far more often than they are one. */
const SLUG = /^[a-z]+\d{0,4}(?:[_.:/-](?:[a-z]+\d{0,4}|\d{1,4})){1,20}$/;

function fits(value: Value, meaning: Meaning, link: Link): boolean {
  const linkBar = value.quoted ? link.quoted : link.bare;
  if (linkBar === undefined) return false;
  if (!meaning.chosen && (value.text.length < 8 || SLUG.test(value.text))) return false;
  const bar = link.vague && !value.quoted && meaning !== PASSWORD ? Bar.random : linkBar;
  return isSecret(value, bar > meaning.bar ? bar : meaning.bar);
}
