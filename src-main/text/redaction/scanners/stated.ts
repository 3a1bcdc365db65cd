// Secrets that look like any word or number, and that only a plain statement gives away.
import { PASSWORD } from '../names.ts';
import { anyOf, endOf, matchAt, oneOf } from '../patterns.ts';
import { Bar, isSecret, PLACEHOLDER_WORD, TALK_WORD } from '../values.ts';
import { GRAMMAR } from './passphrases.ts';
import type { Report } from './scanner.ts';

const OWNER = String.raw`(?: (?:for|of|on) (?:[\w@.'-]{1,40} ){0,2}[\w@.'-]{1,40})?`;
const IS = String.raw`${OWNER} (?:is|was)(?: now| still| just| (?:set|changed) to)?:? `;
const QUOTE = String.raw`(?:["'\`“]|\*\*)?`;
const END_OF_CLAUSE = String.raw`(?=${QUOTE}(?:[.,;!?)]{1,2}(?!\S)| ?(?:[\r\n]|$)| (?:and|but|so|please|if) ))`;

/** Each begins at a name's end, and captures the value. */
const sticky = (source: string) => new RegExp(source, 'diy');

const WORD = String.raw`${QUOTE}([a-z]{5,40})${END_OF_CLAUSE}`;
const WORD_IN_SENTENCE = sticky(
  String.raw`(?<=\bpass(?:word|phrase|code))(?:${IS}|(?<=(?:set|changed?) (?:my|our|the) (?:\w+ )?\w+) to )${WORD}`,
);
/** "user: ana, password: walnut" */
const WORD_AFTER_USER = sticky(
  String.raw`(?<=\b(?:user(?:name)?|login):? [\w@.-]{1,64}(?:,| and| /)? pass(?:word)?):? (?=\w+\.?(?:[\r\n]|$))${WORD}`,
);
/** A test or a rule, which says what a password may be, and not what it is. */
const IN_A_CONDITION =
  /(?<=\b(?:if|when|whether|unless|that|until|once|ensures?|sure|an?|each|every|no|which)(?: \w+){1,3})/iy;
const OWN = /(?<=\b(?:my|our)(?: \w+){1,2})/iy;

const PARTICIPLE_OR_ADVERB = /\w{3}(?:ed|ing|ly|ble|ive|less)$/;
/** Many nouns end so too, and after "my password is" a noun is the likelier. */
const ADJECTIVE = /(?:al|[ao]ry|ous|ful|ic|[ae]nt|ate|ure|en|own|er|est|where)$/;
const STATE = oneOf(`
  blank clear short small large simple basic complex strong weak long random unique right correct valid ready stale
  fresh secure insecure unsafe temporary different identical present absent broken forgotten stolen hidden given taken
  shown known written below above there again enough inline local fixed reset saved stuck built found wrong okay alright
  whitespace ascii unicode numeric alphanumeric lowercase uppercase cleartext legit \\w+(?:thing|where)
`);

function isChosenWord(word: string, isOwn: boolean): boolean {
  const isTalk = [PARTICIPLE_OR_ADVERB, STATE, GRAMMAR, ...(isOwn ? [] : [ADJECTIVE])].some((form) =>
    form.test(word),
  );
  return /^[A-Z]?[a-z]+$/.test(word) && !isTalk && !TALK_WORD.test(word) && !PLACEHOLDER_WORD.test(word);
}

const JOINT = String.raw`["'*]{0,2} ?[:=]\*{0,2} ?`;
/** In lower case and with nothing more, "pin" is a verb or a contact. */
const PIN = sticky(
  String.raw`(?<=(?<![a-z])(?:pin(?:.?code)?|passcode)|\bpassword)(?: number)?(?:${IS}|(?<!word)${JOINT}|(?<=(?:my|with|sim|card) pin|code|number) )${QUOTE}(\d{4,8})(?![\w-]|[.,:/]\d| (?:chars|characters|bytes|bits|digits))`,
);
const UPPER_CASE_PIN = /(?<=\bPIN) (\d{4,8})(?![\w-]|[.,:/]\d)/dy;
const SAMPLE_NUMBER = /^(\d)\1+$|^0?1234(?:56?7?8?)?$/;

/** "pass" is far more often a verb, and then has a subject before it or goes on after its object. */
const AFTER_PASS = new RegExp(
  String.raw`(?<=(?:^|[\n,(/] ?|\b${anyOf('my our the with wifi db ssh sudo router')} )pass) ([^\s"'\`]{8,64}?)${END_OF_CLAUSE}`,
  'dy',
);

const RECOVERY_CODES = new RegExp(
  String.raw`(?<=(?:recovery|backup).?codes?)${OWNER}(?: is| are)?["'*]{0,2}[:= ][\s*[>+]{0,8}(?:\`{3}\w{0,9}\s)?`,
  'iy',
);
const RECOVERY_CODE =
  /[\s,*"'`>+-]{0,12}(?:\d\d?[.)] )?(?=[a-z-]{0,40}\d)(?![\d-]{4}-\d\d-)(\d{4} \d{4}|[a-z\d]{4,8}(?:-[a-z\d]{4,8}){1,7}|[a-z\d]{8,32})(?![\w(/-]|\.\w)/diy;

/** Rules out nearly every cue in one step. */
const ENDS_A_NAME = /(?<=pass(?:word|phrase)?|codes?|pin)/iy;

export function scanStated(text: string, nameEnd: number, report: Report): void {
  if (!matchAt(ENDS_A_NAME, text, nameEnd)) return;
  function reportIf(match: RegExpExecArray | null, kind: string, fits: (value: string) => boolean): void {
    const span = match?.indices?.[1];
    if (span && fits(text.slice(...span))) report(...span, kind);
  }
  const at = (pattern: RegExp, offset = nameEnd) => matchAt(pattern, text, offset);

  reportIf(
    at(WORD_IN_SENTENCE),
    PASSWORD.kind,
    (word) => !at(IN_A_CONDITION) && isChosenWord(word, !!at(OWN)),
  );
  reportIf(at(WORD_AFTER_USER), PASSWORD.kind, (word) => isChosenWord(word, true));
  reportIf(at(AFTER_PASS), PASSWORD.kind, (value) => isSecret({ text: value, quoted: false }, Bar.password));
  reportIf(at(PIN) ?? at(UPPER_CASE_PIN), 'PIN', (digits) => !SAMPLE_NUMBER.test(digits));
  for (let last = at(RECOVERY_CODES); last && (last = at(RECOVERY_CODE, endOf(last)));)
    reportIf(last, 'Recovery code', (code) => isSecret({ text: code, quoted: true }, Bar.any));
}
