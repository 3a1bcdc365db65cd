import { IS, LEADS_TO, PARTICLE } from '../languages.ts';
import { ANY_KEY, API_KEY, COOKIE, FACT_WORD, PASSWORD, TOKEN, type Meaning } from '../names.ts';
import { ALL_CLASSES, looksLikePassword, NAME_AND_NUMBER, SHORT_AND_DRAWN } from '../passwords.ts';
import { anyOf, matchAt, oneOf, wordsOf } from '../patterns.ts';
import { UUID } from '../randomness.ts';
import { peekValue, readValue, type WrittenValue } from '../reading.ts';
import { Bar, isSecret } from '../values.ts';
import type { Report } from './scanner.ts';
import { hasIdPrefix } from './unknown-tokens.ts';

interface MentionedValue {
  start: number;
  /** The text from the name up to it. */
  between: string;
}

/** Up to the statement's end or a mark. After a colon it goes on in the next line or code block. */
const REACH =
  /(?:(?![.!?]\s(?!It)| removed\])[^\n。;}|]|\n(?<=[:：][\s>+]{1,12}|:[\s>+]{1,12}```\w{0,9}\r?\n)){0,64}/y;
const LOOKED_AT = 100;
const MOST_WORDS = 3;
const FIRST_EAST_ASIAN = 0x3000;
/** Nearly every secret holds a digit, and few other words do. */
const DIGIT_IN_WORD = /[A-Za-z_][!@#$%^&*]?\d|\d[A-Za-z!@#$%^&*]/;
const WORD_START =
  /(?<=^|[\s"'`\u2000-\uffff]|\s[\w.@-]{1,40}:)(?=[!#-&(-_a-~]{7})(?=[!#-&(-/:-_a-~]{0,60}\d)[\w!@#%^&+]/g;
/** "… is my API key" */
const SAID_BEFORE =
  /(?<=(?:^|\s)(\S{8,200}) (?:(?:is|as) (?:my|the|our|your)|<-+) (?:\w{1,12} ){0,2}(?:key|token|secret|password))/y;

/** "The token bug came with commit …": from here on, the sentence is about something else. */
const OTHER_SUBJECT = oneOf(
  'commits revision request trace correlation accessor public ssh secure named called branch',
);
const METHOD = /\.\w+\(/;
const NAMES_A_THING =
  / h1:$|(?:^ (?:to|and|or|vs)|\b(?:user(?:name)?|account|role|for|on|in|at|of|from|by|as|the|an?)):? ["'`]?$/i;
/** In code, a value that has a name of its own is judged by that name. */
const HAS_OWN_NAME = /(?:\w["']:|\w ?=|[,{(] ?\w{1,30}:) ?["'`]?$/;
const SAYS_NOTHING = /^\W*$|(?:value|default|with)\W*$/i;
const STATING_WORD = anyOf(`${IS} ${LEADS_TO}`);
const INTRODUCES = new RegExp(
  String.raw`(?:[:=/>\u2000-\uffff]|(?:^|\s|')${STATING_WORD}|["'](?:,|\)\.\w+\()|^ ?(?:\S+ )?)\s*(?:\`{3}\w*\s+)?["'\`]?$`,
  'i',
);
const FOLLOWS_AT_ONCE = new RegExp(String.raw`^(?: ${STATING_WORD} |${PARTICLE}? ?)$`, 'i');
/** "… has been changed to", "改成", "を" */
const STATES = new RegExp(
  String.raw`(?: ${STATING_WORD} |(?:${PARTICLE}|[成を를을])[:：]? ?)["'\`「“]?$`,
  'i',
);
/** "The password column is …" and "Login failed: …" tell of the column and the failure. */
const OF_ANOTHER_THING =
  /^ (?!(?:for|of|on|in|at|to|is|was|will|should|has|had|got|must|we|you|value|used|set|now|here|below)\b)[a-z]{2,}(?: [a-z]+)?(?: is| was|:) ["'`]?$/;
/** `admin / …`, `admin:…`, `"admin", "…` or "ana and …" */
const AFTER_A_USER = /\w["'`]?(?: ?\/ ?|:|, ?| and )["'`]?$/;

const DRAWN = /^[\w+/.~-]+=*$/;
const COMMIT_OR_ADDRESS = /^(?:[\da-f]{40}|[1-9A-HJ-NP-Za-km-z]{43,44})$/;

/**
 * Reports what looks like a secret in the sentence or the statement that mentions one, whatever its language or
 * grammar. Returns the end of the last secret, or else of the name.
 */
export function scanMention(
  text: string,
  nameEnd: number,
  meaningOfName: () => Meaning | undefined,
  report: Report,
): number {
  const candidates = saidBefore(text, nameEnd) ?? saidAfter(text, nameEnd);
  const meaning = candidates.length > 0 && meaningOfName();
  let end = nameEnd;
  if (!meaning) return end;
  for (const { start, between } of candidates) {
    if (!fits(peekValue(text, start), meaning, between)) continue;
    const value = readValue(text, start);
    report(value.start, value.end, meaning.kind);
    end = Math.max(end, value.end);
  }
  return end;
}

function saidBefore(text: string, nameEnd: number): MentionedValue[] | undefined {
  const word = matchAt(SAID_BEFORE, text, nameEnd)?.[1];
  return word && DIGIT_IN_WORD.test(word)
    ? [{ start: text.lastIndexOf(word, nameEnd), between: ' ' }]
    : undefined;
}

function saidAfter(text: string, nameEnd: number): MentionedValue[] {
  const sentence = text.slice(nameEnd, nameEnd + LOOKED_AT);
  if (!DIGIT_IN_WORD.test(sentence)) return [];
  const reach = matchAt(REACH, sentence, 0)?.[0].length ?? 0;
  const candidates: MentionedValue[] = [];
  const beginsAtOnce = text.charCodeAt(nameEnd - 1) >= FIRST_EAST_ASIAN;
  for (let at = beginsAtOnce ? -1 : 0, tried = 0; tried < MOST_WORDS; tried++) {
    at = matchAt(WORD_START, sentence, at + 1)?.index ?? reach;
    const between = sentence.slice(0, at);
    if (at >= reach || changesSubject(between)) break;
    if (!isOtherValue(between)) candidates.push({ start: nameEnd + at, between });
  }
  return candidates;
}

export function changesSubject(between: string): boolean {
  return wordsOf(between.replace(METHOD, '')).some(
    (word) => FACT_WORD.test(word) || OTHER_SUBJECT.test(word),
  );
}

function isOtherValue(between: string): boolean {
  return NAMES_A_THING.test(between) || (HAS_OWN_NAME.test(between) && !SAYS_NOTHING.test(between));
}

/** What could also be a hash, an id or a product's name must follow at once, or after "is" or a colon. */
function fits(value: WrittenValue, meaning: Meaning, between: string): boolean {
  const { text } = value;
  if (meaning === COOKIE || hasIdPrefix(text) || !isSecret(value, Bar.mixed)) return false;
  const atOnce = FOLLOWS_AT_ONCE.test(between);
  if (!atOnce && meaning === TOKEN && COMMIT_OR_ADDRESS.test(text)) return false;
  // After `sess:` stands an id, though after `admin:` may stand a password.
  if (DRAWN.test(text) && isSecret(value, Bar.opaque) && !/ \w+:$/.test(between)) return true;

  const mayBePassword = meaning.kind === PASSWORD.kind || (meaning.account && AFTER_A_USER.test(between));
  if (mayBePassword && ALL_CLASSES.test(text)) return true;
  if (meaning.kind === PASSWORD.kind && atOnce && looksLikePassword(text)) return true;
  if (!INTRODUCES.test(between) || OF_ANOTHER_THING.test(between)) return false;
  if (meaning === PASSWORD && STATES.test(between) && looksLikePassword(text)) return true;
  if (mayBePassword && (NAME_AND_NUMBER.test(text) || SHORT_AND_DRAWN.test(text))) return true;

  if (!DRAWN.test(text) || !isSecret(value, Bar.random)) return false;
  if (meaning === API_KEY || /\bAPI\b/.test(between)) return true;
  return meaning !== ANY_KEY && !meaning.account && !UUID.test(text);
}
