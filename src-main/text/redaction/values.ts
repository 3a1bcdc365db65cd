import { SECRET_MARK } from '#shared/model.ts';
import { isExpression, isMemberOrCall } from './code.ts';
import { FOREIGN_PASSWORDS } from './languages.ts';
import { FOREIGN_LETTER, foreignForm, looksLikePassword } from './passwords.ts';
import { anyOf, oneOf, wordsOf } from './patterns.ts';
import { looksRandom } from './randomness.ts';
import { JUDGED_LENGTH, type WrittenValue } from './reading.ts';

/** The least that a value must look like to count as a secret. The vaguer its place, the more is asked of it. */
export const Bar = {
  /** Anything but a placeholder. */
  any: 0,
  /** A word, but no label or message: `sunshine`. */
  word: 1,
  /** Letters mixed with digits or symbols: `hunter2`. */
  mixed: 2,
  /** Put together as passwords are, and names of things are not: `Sunshine42`. */
  password: 3,
  /** Long and drawn by a machine. */
  random: 4,
  /** Also in both letter cases, unlike a hash or a UUID. */
  opaque: 5,
} as const;
export type Bar = (typeof Bar)[keyof typeof Bar];

const REFERENCE = new RegExp(
  anyOf(String.raw`
    \$[{(] \{\{ [#%]\{ <% %\(\w+\) \{[\w.]*(?:![rsa])?\} ^%\w+%$ ^%[sdvq]\b ^\{.*\}$ ^\[.*\]$ ^[{[(]+$ ^<[\w|/\s-]+(?:>|$) ^<.*>$
    ^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+\d?|[A-Za-z][a-z]+(?:[A-Z][a-z]+)*|\d)(?!\w*[#%^*!])\b ^\w+=\$[A-Z][A-Z\d_]+$ ^__\w+__$ ^@\w+@$ ^ENC[([]
  `),
);
const LOCATION = new RegExp(
  anyOf(String.raw`
    ^[a-z][a-z\d+]*:// ^(?:arn|urn|unix|env|file|vault|ssm|secret|classpath|sha\d+|SHA256): ^(?:~|\.\.?)[/\\] ^[A-Z]:[\\/\n\r\t]
    ^/?[a-z_.-]+(?:/[a-z\d_.@-]+)+/?$ ^/(?:Users|home|etc|var|opt|tmp|run|mnt|usr)/ ^/[a-z]+$ ^[\w.+-]+@[a-z.-]+\.[a-z]+$
    \.(?:pem|key|json|txt|ya?ml|p12|pfx|jks|crt|env|[jt]sx?|py|rs|go|rb|md|log)(?::\d+)*$
  `),
);
const MASKED = /\.\.\.|…|\*{3}|•|[xX]{5}|^[xX]+$|^(.)\1+$/;
const VERSION_OR_DATE =
  /^[~^>=<v]*\d+(?:[.:-]\d+)+(?:[T+-][\w.:]+)?$|^\d+(?:px|ms|[smhd]|days?|min|-?bits?)$/;
const PASSWORD_HASH = /^\$(?:2[abxy]|argon2\w*|[156y]|scrypt|apr1)\$|^pbkdf2/;
const REGULAR_EXPRESSION = /^\/\^|^\^.*\$$|\[[\w-]*(?:a-z|A-Z|0-9)|\(\?:\W|(?:\\+x[\da-fA-F]{2}-?){3}/;
const VALIDATION_RULES = /^(?:required|nullable|sometimes)[|,]/;
const WALLET_ADDRESS = /^0x[\da-fA-F]{40}$/;
/** It only says how a token is signed. */
const JWT_HEADER = /^eyJ(?:hbGci|0eXAi)[\w-]{0,40}$/;
/** In a log line, as in `login: userId=…`. */
const OTHER_FIELD = /^(?:(?:[a-z]+_)*(?:id|name|email|user|hash)|[a-z]+(?:Id|ID|Name))=[^=]/;
const NOT_SECRETS = [
  JWT_HEADER,
  OTHER_FIELD,
  VALIDATION_RULES,
  WALLET_ADDRESS,
  REGULAR_EXPRESSION,
  LOCATION,
  MASKED,
  VERSION_OR_DATE,
  PASSWORD_HASH,
];

export const PLACEHOLDER_WORD = oneOf(`
  your\\w* here example placeholder change changeme changeit replace replaceme insert paste enter todo tbd dummy fake
  mock sample redacted removed hidden masked xxx+ invalid wrong expired
`);

/** Alone, these talk about a credential or stand in for one. With digits added they make a real password. */
export const TALK_WORD = oneOf(`
  \\w*(?:password|passwd|secret|token)s? pass pwd pw passphrase ${FOREIGN_PASSWORDS} passe key keys auth
  credentials? hash hashed user username name value string str text input field test testing admin root postgres mysql
  guest default required optional missing empty none null nil undefined true false unset enabled disabled boolean
  number prompt flag option argument parameter foo foobar incorrect correctly unknown error failed please
  public private plaintext bcrypt scrypt bytearray characters varchar unicode integer object symbol buffer
  the an is are was be must should not no to of or and for with in it this that at can cannot
`);

/** Digits that belong to a technical term say nothing about a value. */
const TECHNICAL_TERM =
  /u?int\d+|float\d+|utf-?\d+|base\d\d|b64|sha-?\d+|md5|aes-?\d+|[hre]s\d{3}|oauth2|saml2|^1password$|bcrypt\d\d|chacha20|poly1305|^(?:error|http)\d{3}$|argon2|pbkdf2|x509|rfc\d+|(?:ed|x|curve)25519|secp\d+[kr]1|erc\d+|bytes\d+|^&?[uif](?:8|16|32|64)\b|[_.-]?v\d$/gi;

/** `8-character`, `12+chars`, `Argon2id-hashed`, `ISSUE-42`, `800x600` */
const DESCRIPTION =
  /^\d{1,4}(?:\+|-[a-z]+$|(?:char|digit|byte)[a-z]*$)|^\w+-[a-z]{3,}ed$|^[A-Z]+-\d{1,3}$|^\d+(?:x\d+$|ms\b)/;
const NUMBERED_VARIABLE = /^[a-z_][A-Za-z_]*\d(?:[A-Z_][a-z]+)*$/;
/** Words before a hash, as in `Linux-cargo-3f9a…`, name an entry of a cache. */
const OPAQUE = /^(?=.*[a-z])(?=.*[A-Z])(?!(?:[A-Za-z\d]{1,12}-){2,}[\da-f]{32,}$)[\w+/=-]{24,}$/;
const SCRAMBLED = /^(?=\S{12,}$)(?=.*[a-z])(?=.*\d)(?!.*\{\w{2,}[}:.]|[$#%{]?[{(])(?=.*[!@#%^~])/;
const DENSE = /[A-Za-z\d+/]{10}|[\da-f]{8}-[\da-f]{4}-|[a-z][A-Z\d].*[a-z][A-Z\d].*[a-z][A-Z\d]|\w[!#*^~]\w/;

/** A generator's symbols may spell `${` or `a.b(` by chance. Code has few of these between its letters. */
function isScrambled(value: string): boolean {
  return SCRAMBLED.test(value) && looksRandom(value);
}

function isRandom(value: string): boolean {
  return value.length >= 16 && !/\s/.test(value) && DENSE.test(value) && looksRandom(value);
}

function isMixed(value: string, words: string[]): boolean {
  if (/\s/.test(value) || DESCRIPTION.test(value)) return false;
  if (/^\d{6,}$/.test(value)) return true;
  if (NUMBERED_VARIABLE.test(value) && words.some((word) => word.length > 2 && TALK_WORD.test(word)))
    return false;
  const telling = value.replace(TECHNICAL_TERM, '');
  if (/[A-Za-z]/.test(telling) && /\d|[A-Za-z][!@#$%^&*+~]+[A-Za-z]/.test(telling)) return true;
  return telling.length >= 8 && /[a-z].*[A-Z]/.test(telling) && looksRandom(telling);
}

function isPlainWords(value: string, words: string[]): boolean {
  if (!/^[ -~€£§]+$/.test(value) || words.length === 0 || words.some((word) => TALK_WORD.test(word)))
    return false;
  // A label or a message begins with a capital; a passphrase has three words or more.
  if (value.includes(' ')) return /\d/.test(value) ? words.length >= 2 : /^[a-z]\S* \S+ \S/.test(value);
  return value.length >= 6 && !/^[A-Z]+(?:_[A-Z]+)+$/.test(value);
}

/** `Summer.2031` and `tiger(2031` could be code, but `secrets.token_hex(32` could be nothing else. */
const ENDS_LIKE_A_PASSWORD = /^(?!.*[._]\w+\().*\d[!?]*$/;
const CONSTANT = /^[A-Z]+(?:_[A-Z]*\d?)+$/;

function isCode(value: string, bar: Bar): boolean {
  return bar > Bar.word ? isExpression(value) : isMemberOrCall(value) && !ENDS_LIKE_A_PASSWORD.test(value);
}

const HIGHEST_BAR_MET = { label: Bar.any, word: Bar.word, mixed: Bar.password };

/** Whether a value that stands where a credential belongs is one, and not code, a path or a placeholder. */
export function isSecret({ text, quoted, inBackticks }: WrittenValue, bar: Bar): boolean {
  if (text.length < 5) return false;
  const value = text.slice(0, JUDGED_LENGTH);
  if (value.includes(SECRET_MARK) || NOT_SECRETS.some((pattern) => pattern.test(value))) return false;
  if (isScrambled(value)) return bar < Bar.random || (bar === Bar.random && value.length >= 16);
  if (REFERENCE.test(value)) return false;
  if ((!quoted || inBackticks) && isCode(value, bar)) return false;
  if (inBackticks && CONSTANT.test(value)) return false;
  if (isRandom(value)) return bar < Bar.opaque || OPAQUE.test(value);
  if (bar >= Bar.random) return false;

  const words = wordsOf(value);
  if (words.some((word) => PLACEHOLDER_WORD.test(word))) return false;
  if (FOREIGN_LETTER.test(value)) {
    const form = foreignForm(value);
    return form !== undefined && bar <= HIGHEST_BAR_MET[form];
  }
  if (bar === Bar.password && !looksLikePassword(value)) return false;
  return isMixed(value, words) || (bar <= Bar.word && isPlainWords(value, words));
}

export function higherBar(a: Bar, b: Bar): Bar {
  return a > b ? a : b;
}
