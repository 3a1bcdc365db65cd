import { SECRET_MARK } from '#shared/model.ts';
import { FOREIGN_PASSWORDS } from './languages.ts';
import { anyOf, matchAt, oneOf, wordsOf } from './patterns.ts';
import { looksRandom } from './randomness.ts';

/** The least that a value must look like to count as a secret. The vaguer its place, the more is asked of it. */
export const Bar = {
  /** Anything but a placeholder: `sunshine`. */
  word: 0,
  /** Letters mixed with digits or symbols: `Sunshine42`. */
  mixed: 1,
  /** Long and drawn by a machine. */
  random: 2,
  /** Also in both letter cases, unlike a hash or a UUID. */
  opaque: 3,
} as const;
export type Bar = (typeof Bar)[keyof typeof Bar];

export interface Value {
  text: string;
  start: number;
  end: number;
  quoted: boolean;
}

/** Python, C# and Rust put a letter or a sign before some strings. */
const OPENING_QUOTE = /(?:[bruNL@]?(?:"""|["'])|[`“‘「])/y;
const QUOTED = /"(.{0,256}?)"(?!\w)|'(.{0,256}?)'(?!\w)|`(.{0,256}?)`|[“‘「](.{0,256}?)[”’」]/y;
/** Ends at a space, a quote, East Asian text, a closing tag or the next `name=` of a list. */
const BARE_END = /[\s"'`\u2000-\uffff]|<\/|\]\]>|\)?\]\(|[&;,](?:amp;)?[A-Za-z_][\w .-]{0,30}=|$/g;
const TRAILING_PUNCTUATION = /(?:[.,;:)\]}\\]{1,4}|\*\*)$/;

/** Reads the quoted string or the bare word that begins at an offset. */
export function readValue(text: string, offset: number): Value {
  const start = offset + (matchAt(OPENING_QUOTE, text, offset)?.[0].length ?? 0);
  const quoted = start > offset ? matchAt(QUOTED, text, start - 1)?.[0].slice(1, -1) : undefined;
  const value =
    quoted ?? text.slice(start, matchAt(BARE_END, text, start)?.index).replace(TRAILING_PUNCTUATION, '');
  return { text: value, start, end: start + value.length, quoted: quoted !== undefined };
}

/** Reads no more of a value than is judged, for scanners that may try many values within one long word. */
export function peekValue(text: string, offset: number): Pick<Value, 'text' | 'quoted'> {
  return readValue(text.slice(offset, offset + JUDGED_LENGTH), 0);
}

/** A value is judged by its beginning, which bounds the work. */
const JUDGED_LENGTH = 256;

const REFERENCE = new RegExp(
  anyOf(String.raw`
    \$[{(] \{\{ [#%]\{ <% %\(\w+\) \{[\w.]*\} ^%\w+%$ ^%[sdvq]\b ^\{.*\}$ ^\[.*\]$ ^[{[(]+$ ^<[\w|/\s-]+(?:>|$) ^<.*>$
    ^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+\d?|[A-Za-z][a-z]+(?:[A-Z][a-z]+)*|\d)(?!\w*[#%^*!])\b ^__\w+__$ ^@\w+@$ ^ENC[([]
  `),
);
const LOCATION = new RegExp(
  anyOf(String.raw`
    ^[a-z][a-z\d+]*:// ^(?:arn|urn|unix|env|file|vault|ssm|secret|classpath|sha\d+): ^(?:~|\.\.?)[/\\] ^[A-Z]:[\\/\n\r\t]
    ^/?[a-z_.-]+(?:/[a-z\d_.@-]+)+/?$ ^/(?:Users|home|etc|var|opt|tmp|run|mnt|usr)/ ^/[a-z]+$ ^[\w.+-]+@[a-z.-]+\.[a-z]+$
    \.(?:pem|key|json|txt|ya?ml|p12|pfx|jks|crt|env|[jt]sx?|py|rs|go|rb|md|log)(?::\d+)*$
  `),
);
const MASKED = /\.\.\.|…|\*{3}|•|[xX]{5}|^[xX]+$|^(.)\1+$/;
const VERSION_OR_DATE =
  /^[~^>=<v]*\d+(?:[.:-]\d+)+(?:[T+-][\w.:]+)?$|^\d+(?:px|ms|[smhd]|days?|min|-?bits?)$/;
const PASSWORD_HASH = /^\$(?:2[abxy]|argon2\w*|[156y]|scrypt|apr1)\$|^pbkdf2/;
const REGULAR_EXPRESSION = /^\/\^|^\^.*\$$|\[[\w-]*(?:a-z|A-Z|0-9)/;
const VALIDATION_RULES = /^(?:required|nullable|sometimes)[|,]/;
const WALLET_ADDRESS = /^0x[\da-fA-F]{40}$/;
const NOT_SECRETS = [
  VALIDATION_RULES,
  WALLET_ADDRESS,
  REGULAR_EXPRESSION,
  LOCATION,
  MASKED,
  VERSION_OR_DATE,
  PASSWORD_HASH,
];

const PLACEHOLDER_WORD = oneOf(`
  your\\w* here example placeholder change changeme changeit replace replaceme insert paste enter todo tbd dummy fake
  mock sample redacted removed hidden masked xxx+ invalid wrong expired
`);

/** Alone, these talk about a credential or stand in for one. With digits added they make a real password. */
export const TALK_WORD = oneOf(`
  \\w*(?:password|passwd|secret|token)s? pass pwd pw passphrase ${FOREIGN_PASSWORDS} passe key keys auth
  credentials? hash hashed user username name value string str text input field test testing admin root postgres mysql
  guest default required optional missing empty none null nil undefined true false unset enabled disabled boolean
  number prompt flag option argument parameter foo foobar incorrect correctly unknown error failed please
  public private plaintext bytearray characters
  the an is are was be must should not no to of or and for with in it this that at can cannot
`);

/** Digits that belong to a technical term say nothing about a value. */
const TECHNICAL_TERM =
  /u?int\d+|float\d+|utf-?\d+|base\d\d|b64|sha-?\d+|md5|aes-?\d+|[hre]s\d{3}|oauth2|saml2|argon2|pbkdf2|x509|rfc\d+|(?:ed|x|curve)25519|secp\d+[kr]1|erc\d+|bytes\d+|^&?[uif](?:8|16|32|64)\b|[_.-]?v\d$/gi;

const NAME = String.raw`[A-Za-z_$]\w*`;
const MEMBER_OR_CALL = new RegExp(
  String.raw`^[&*!@:([{]*${NAME}(?:(?:(?:[?!]?\.|->|::)${NAME})+(?:$|[^\w])|!?[([<](?:$|[\w$&*.:()[\]<>,{}-]*$|[a-z_.]{1,30}[+%]\d{1,2}$))`,
);
const NUMBERED_VARIABLE = /^[a-z_][A-Za-z_]*\d(?:[A-Z_][a-z]+)*$/;
/** Words before a hash, as in `Linux-cargo-3f9a…`, name an entry of a cache. */
const OPAQUE = /^(?=.*[a-z])(?=.*[A-Z])(?!(?:[A-Za-z\d]{1,12}-){2,}[\da-f]{32,}$)[\w+/=-]{24,}$/;
const SCRAMBLED = /^(?=\S{12,}$)(?=.*[a-z])(?=.*\d)(?!.*\{\w{2,}[}:.]|[$#%{]?[{(])(?=.*[!@#%^~])/;
const LONG_RUN = /[A-Za-z\d]{16,}/g;
const DENSE = /[A-Za-z\d+/]{10}|[\da-f]{8}-[\da-f]{4}-|[a-z][A-Z\d].*[a-z][A-Z\d].*[a-z][A-Z\d]|\w[!#*^~]\w/;

function isCode(value: string): boolean {
  return MEMBER_OR_CALL.test(value) && !value.match(LONG_RUN)?.some(looksRandom);
}

/** A generator's symbols may spell `${` or `a.b(` by chance. Code has few of these between its letters. */
function isScrambled(value: string): boolean {
  return SCRAMBLED.test(value) && looksRandom(value);
}

function isRandom(value: string): boolean {
  return value.length >= 16 && !/\s/.test(value) && DENSE.test(value) && looksRandom(value);
}

function isMixed(value: string, words: string[]): boolean {
  if (/\s/.test(value)) return false;
  if (/^\d{6,}$/.test(value)) return true;
  if (NUMBERED_VARIABLE.test(value) && words.some((word) => word.length > 2 && TALK_WORD.test(word)))
    return false;
  const telling = value.replace(TECHNICAL_TERM, '');
  if (/[A-Za-z]/.test(telling) && /\d|[A-Za-z][!@#$%^&*+~]+[A-Za-z]/.test(telling)) return true;
  return telling.length >= 8 && /[a-z].*[A-Z]/.test(telling) && looksRandom(telling);
}

function isPlainWords(value: string, words: string[]): boolean {
  if (!/^[ -~]+$/.test(value) || words.length === 0 || words.some((word) => TALK_WORD.test(word)))
    return false;
  // A label or a message begins with a capital; a passphrase has three words or more.
  if (value.includes(' ')) return /\d/.test(value) ? words.length >= 2 : /^[a-z]\S* \S+ \S/.test(value);
  return value.length >= 6 && !/^[A-Z]+(?:_[A-Z]+)+$/.test(value);
}

/** Whether a value that stands where a credential belongs is one, and not code, a path or a placeholder. */
export function isSecret({ text, quoted }: Pick<Value, 'text' | 'quoted'>, bar: Bar): boolean {
  if (text.length < 5) return false;
  const value = text.slice(0, JUDGED_LENGTH);
  if (value.includes(SECRET_MARK) || NOT_SECRETS.some((pattern) => pattern.test(value))) return false;
  if (isScrambled(value)) return bar < Bar.random || (bar === Bar.random && value.length >= 16);
  if (REFERENCE.test(value)) return false;
  if (!quoted && isCode(value) && (bar > Bar.word || !/\d[!?]*$/.test(value))) return false;
  if (isRandom(value)) return bar < Bar.opaque || OPAQUE.test(value);
  if (bar >= Bar.random) return false;

  const words = wordsOf(value);
  if (words.some((word) => PLACEHOLDER_WORD.test(word))) return false;
  return isMixed(value, words) || (bar === Bar.word && isPlainWords(value, words));
}
