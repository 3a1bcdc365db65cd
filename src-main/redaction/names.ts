import { anyOf, oneOf, wordsOf } from './patterns.ts';
import { Bar } from './values.ts';

/** What a name such as `DB_PASSWORD` or `clientSecret` says about its value. */
export interface Meaning {
  kind: string;
  bar: Bar;
}

export const PASSWORD: Meaning = { kind: 'Password', bar: Bar.word };
export const AUTHORIZATION: Meaning = { kind: 'Authorization header', bar: Bar.mixed };
export const COOKIE: Meaning = { kind: 'Cookie', bar: Bar.random };
const LIKELY_PASSWORD: Meaning = { kind: 'Password', bar: Bar.mixed };
const SECRET: Meaning = { kind: 'Secret', bar: Bar.mixed };
const TOKEN: Meaning = { kind: 'Access token', bar: Bar.mixed };
const API_KEY: Meaning = { kind: 'API key', bar: Bar.mixed };
const KEY: Meaning = { kind: 'Secret key', bar: Bar.random };
const CREDENTIAL: Meaning = { kind: 'Credential', bar: Bar.random };
const SIGNATURE: Meaning = { kind: 'Signature in an address', bar: Bar.random };

/** Other languages order their words freely, so these count anywhere in a name. */
const FOREIGN_PASSWORDS = `
  passwort kennwort contrase[nñ]a senha mot.?de.?passe wachtwoord has[lł]o l[oö]senord salasana parola [sş]ifre heslo
  пароль 密[码碼] 口令 パスワード 비밀번호
`;
const FOREIGN_SECRETS =
  'clave chave schl[uü]e?ssel geheim segredo secreto jeton ключ токен секрет [密秘][钥鑰] 令牌 トークン キー';
const FOREIGN_PASSWORD = new RegExp(anyOf(FOREIGN_PASSWORDS), 'i');
const FOREIGN_SECRET = new RegExp(anyOf(FOREIGN_SECRETS), 'i');

/** Every name that can have a meaning holds one of these. */
export const NAME_CUE = new RegExp(
  anyOf(`
    key token secret pass pw psk pat\\b auth bearer cred cookie sess sid\\b sig salt pepper jwt identified securestring
    ${FOREIGN_PASSWORDS} ${FOREIGN_SECRETS}
  `),
  'gi',
);

/** By a name's last word. The first match counts. */
const LAST_WORDS: [RegExp, Meaning][] = [
  [
    oneOf('\\w*passw(?:or)?d \\w*passphrase passcode (?:db|ssh|store|key|require|smtp|user|root)pass'),
    PASSWORD,
  ],
  [oneOf('pass \\w*pwd pw rootpw bindpw psk masterauth identified'), PASSWORD],
  [oneOf('\\w*secret'), SECRET],
  [oneOf('\\w*token bearer jwt pat'), TOKEN],
  [oneOf('(?:api|app|access|secret|auth|private|priv|license|master|account)key'), API_KEY],
  [oneOf('authorization'), AUTHORIZATION],
  [oneOf('cookies?'), COOKIE],
  [oneOf('auth authentication credentials? creds? salt pepper secrets tokens passwords'), CREDENTIAL],
];

/** Words that may follow the telling one: `API_KEY_PROD`, `secret_key_base`. */
const TRAILING_WORD = oneOf(`
  \\d+ v b base value val data string str hex raw plain plaintext text prod production dev development staging stage
  test live local sandbox old new primary secondary backup default admin ro rw us eu
`);

const SECRET_KEY_WORD = oneOf(`
  api app application access secret auth private priv license licence master account admin client service subscription
  encryption signing sign crypto cipher aes hmac jwt shared preshared consumer deploy webhook session
`);
const HARMLESS_KEY_WORD = oneOf(`
  public pub publishable site host cache idempotency primary foreign partition sort row object s storage map index
  lookup unique dedupe?  routing query hash project issue message lock shard group item entry file gpg websocket
`);
const HARMLESS_TOKEN_WORD = oneOf(`
  page next continuation pagination cursor sync resume cancel cancellation idempotency request change lock public
  eos bos pad unk sep mask design color
`);

const IN_QUERY = /[?&;]$/;
const SESSION_COOKIE = /^(?:phpsessid|jsessionid|sessionid|sessid|[\w.]*[._](?:sid|session))$/i;

function meaningOfKey(name: string, previous: string | undefined, before: string): Meaning | undefined {
  if (previous === undefined) return IN_QUERY.test(before) || name === '--key' ? KEY : undefined;
  if (HARMLESS_KEY_WORD.test(previous)) return undefined;
  if (previous === 'api') return API_KEY;
  return SECRET_KEY_WORD.test(previous) ? { ...KEY, bar: Bar.mixed } : KEY;
}

/** Judges a name by its last word. `before` is the text that leads up to it, for names such as "API key". */
export function meaningOf(name: string, before: string): Meaning | undefined {
  if (FOREIGN_PASSWORD.test(name)) return LIKELY_PASSWORD;
  if (FOREIGN_SECRET.test(name)) return { ...SECRET, bar: Bar.random };
  if (SESSION_COOKIE.test(name) && !/Id$/.test(name)) return COOKIE;
  if (/SecureString$/.test(name)) return LIKELY_PASSWORD;
  if (name === 'PASS' && before.endsWith('- ')) return undefined;

  const words = wordsOf(name);
  while (TRAILING_WORD.test(words.at(-1) ?? '')) words.pop();
  const last = words.at(-1) ?? '';
  const previous = words.at(-2) ?? /([A-Za-z]+) $/.exec(before)?.[1]?.toLowerCase();

  if (last === 'key' || last === 'keys') {
    const isPhrase = words.length === 1 && !SECRET_KEY_WORD.test(previous ?? '');
    return meaningOfKey(name, isPhrase ? undefined : previous, before);
  }
  if (last === 'sig' || last === 'signature') return IN_QUERY.test(before) ? SIGNATURE : undefined;
  if (last === 'token' && words.length > 1 && HARMLESS_TOKEN_WORD.test(previous ?? '')) return undefined;
  return LAST_WORDS.find(([word]) => word.test(last))?.[1];
}
