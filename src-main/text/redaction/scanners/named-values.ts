import { FOR, IS, PARTICLE } from '../languages.ts';
import {
  AUTHORIZATION,
  COOKIE,
  LIKELY_PASSWORD,
  meaningOf,
  nextNameCue,
  PASS,
  PASSWORD,
  type Meaning,
} from '../names.ts';
import { anyOf, endOf, matchAt } from '../patterns.ts';
import { looksRandom } from '../randomness.ts';
import { readValue, type Value } from '../reading.ts';
import { Bar, higherBar, isSecret } from '../values.ts';
import { scanCollection } from './collections.ts';
import { scanColumns } from './columns.ts';
import { jointAt, type Joint } from './joints.ts';
import { scanLineBelow } from './line-below.ts';
import { scanMention } from './mentions.ts';
import { scanParameters } from './parameters.ts';
import { passphraseAt } from './passphrases.ts';
import type { Report } from './scanner.ts';
import { scanStated } from './stated.ts';

const NAME_SO_FAR = /(?<=([\w.-]{0,64}))/y;
/** After an East Asian word, a letter may already begin the value. */
const REST_OF_NAME = /(?<![\u3000-\uffff])[\w-]{0,64}(?:\.(?:value|prod|key|token|secret|password)\b)?/y;
/** Most cues are in a sentence, a path or a member access. Ruling these out first saves most of the work. */
const NO_JOINT = new RegExp(
  String.raw`[.,]? (?!${anyOf(`${IS} ${FOR} to as from by or with string value user? set`)}\b)[a-z]{1,12}[.,]?\s|[./;)](?! [|?o])`,
  'y',
);
/** A part of a path or a call, or a cue that names no credential when it stands in a sentence. */
const NO_MENTION =
  /[./-]\w|\(\)|(?<=\bpass(?! is | was )|pin|salt|seed|sessions?|sign?\w{0,6}|author\w{0,5})/iy;
/** What a test runner prints. */
const TEST_VERDICT = /(?<=--- PASS)|(?<=\bPASS):? +(?:[Tt]est|[a-z]{1,20}\/)/y;
/** Too short for a secret, as most types, variables and numbers are. */
const NO_VALUE = /[\w$]{0,4}(?:[,;)]?(?:\r?\n|$)|[,;] )/y;
const LEAD_LENGTH = 16;

const SCHEME = /["'`]?(?:[A-Z][\w-]{1,20}|bearer|basic|token) +/y;
const NAMED_PARAMETER = /[A-Za-z_]{2,24}="?\w/y;
/** The end of a rejected value is read again, as it may hold the next name. */
const REREAD_LENGTH = 100;

/** A name, any language's separator, and a value: settings, code, headers, queries, long flags and tables. */
export function scanNamedValues(text: string, report: Report): void {
  let tableEnd = 0;
  let offset = 0;
  for (let cue; (cue = nextNameCue(text, offset));) {
    const nameEnd = endOf(cue) + (matchAt(REST_OF_NAME, text, endOf(cue))?.[0].length ?? 0);
    const { index } = cue;
    const meaning = () => meaningAt(text, index, nameEnd);
    offset = nameEnd;
    scanStated(text, nameEnd, report);
    if (!matchAt(NO_MENTION, text, nameEnd)) {
      offset = Math.max(
        scanMention(text, nameEnd, meaning, report),
        scanLineBelow(text, nameEnd, meaning, report),
      );
    }
    if (matchAt(NO_JOINT, text, nameEnd)) continue;
    offset = Math.max(offset, scanCollection(text, nameEnd, meaning, report));
    if (nameEnd >= tableEnd) tableEnd = scanColumns(text, nameEnd, report);
    offset = Math.max(offset, scanAfterName(text, index, nameEnd, report));
  }
}

function meaningAt(text: string, cueStart: number, nameEnd: number): Meaning | undefined {
  const nameStart = cueStart - (matchAt(NAME_SO_FAR, text, cueStart)?.[1]?.length ?? 0);
  const lead = text.slice(Math.max(0, nameStart - LEAD_LENGTH), nameStart);
  return meaningOf(text.slice(nameStart, nameEnd), lead);
}

/** Returns how far the text has been dealt with. */
function scanAfterName(text: string, cueStart: number, nameEnd: number, report: Report): number {
  const joined = !matchAt(TEST_VERDICT, text, nameEnd) && jointAt(text, nameEnd);
  if (!joined || matchAt(NO_VALUE, text, joined.valueStart)) return nameEnd;
  let meaning = joined.joint.meaning ?? meaningAt(text, cueStart, nameEnd);
  if (!meaning) return nameEnd;
  if (meaning === PASS && text.slice(nameEnd, joined.valueStart).includes('=')) meaning = LIKELY_PASSWORD;

  const scheme = meaning === AUTHORIZATION ? matchAt(SCHEME, text, joined.valueStart) : null;
  const start = scheme ? endOf(scheme) : joined.valueStart;
  if (meaning === COOKIE || (scheme && matchAt(NAMED_PARAMETER, text, start))) {
    const end = scanParameters(text, start, meaning.kind, report);
    if (end > start) return end;
  }
  if (meaning.chosen) scanGroups(text, start, meaning, joined.joint, report);
  const value = readValue(text, start);
  if (!fits(value, meaning, joined.joint)) return value.end - REREAD_LENGTH;
  report(value.start, value.end, meaning.kind);
  return value.end;
}

const APP_PASSWORD = /(?:[a-z]{4}[ -]){3}[a-z]{4}(?! ?\w)/y;
const STATES = new RegExp(String.raw`(?: ${anyOf(IS)}|${PARTICLE}|[:：=])[* ]*$`);
const SEED_PHRASE = /(?:[a-z]{3,8} ){11,23}[a-z]{3,8}(?![^\r\n"'`])/y;

/** Secrets of several words or groups of letters, which are pasted without quotes all the same. */
function scanGroups(text: string, start: number, meaning: Meaning, joint: Joint, report: Report): void {
  const { kind } = meaning;
  const isStated = meaning === PASSWORD && STATES.test(text.slice(Math.max(0, start - LEAD_LENGTH), start));
  const phrase = isStated && passphraseAt(text, start);
  if (phrase) report(phrase.start, phrase.end, kind);
  const letters = matchAt(APP_PASSWORD, text, start);
  if (letters && looksRandom(letters[0])) report(start, endOf(letters), kind);
  const words = kind !== PASSWORD.kind && !joint.vague && matchAt(SEED_PHRASE, text, start);
  if (words) report(start, endOf(words), kind);
}

/** Words joined up, such as `tls-cert-2` or `T_STRING2`, name a token or a key far more often than they are one. */
const SLUG = /^-{0,2}[a-z]+\d{0,4}(?:[_.:/-](?:[a-z]+\d{0,4}|\d{1,4}[a-z]?)){1,20}$|^(?:[A-Z]+_)+[A-Z]+\d?$/;

const CAMEL_CASE = /^[A-Za-z][a-z\d]*[A-Z](?:[A-Za-z]|\d(?!\d))+$/;

function fits(value: Value, meaning: Meaning, joint: Joint): boolean {
  const jointBar = value.quoted ? joint.quoted : joint.bare;
  if (jointBar === undefined) return false;
  const isLiteral = value.quoted && !value.inBackticks;
  if (!meaning.chosen) {
    if (value.text.length < 8 || SLUG.test(value.text)) return false;
    if (!isLiteral && jointBar !== Bar.any && isVariable(value.text)) return false;
  }
  const bar = joint.vague && !isLiteral && meaning !== PASSWORD ? Bar.random : jointBar;
  return isSecret(value, higherBar(bar, meaning.bar));
}

function isVariable(value: string): boolean {
  return value.length <= 64 && CAMEL_CASE.test(value) && !looksRandom(value);
}
