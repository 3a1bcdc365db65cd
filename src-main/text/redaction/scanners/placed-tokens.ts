import { FACT_WORD } from '../names.ts';
import { anyOf, matchAt, oneOf, wordsOf } from '../patterns.ts';
import { isSample, UUID } from '../randomness.ts';
import { Bar, isSecret } from '../values.ts';
import type { Report } from './scanner.ts';
import { hasIdPrefix } from './unknown-tokens.ts';

const VALUE = /^(?:[^:=]{0,60}[:=]{1,2}){0,2}?([\w+/-]{20,2048}={0,2})$/;

const TAKES_A_KEY = anyOf(`
  client api sdk bot \\wsearch init initiali[sz]e configure connect authenticate authorize sign signer auth\\w{0,9}
  cookieparser hmac hmac\\.new crypt cipher cipheriv fernet wallet keyspec aes\\.new
`);
const PLACE = new RegExp(
  `(?<=${anyOf(String.raw`
    ${TAKES_A_KEY}\((?:[^\s(),]{1,40},\s){0,2}b?["']
    (?:unseal|service\sinstall|add-authtoken|http-basic\.\S{1,60}\s\S{1,60})\s ::add-mask::
    "user(?:name)?":\s?"[^"]{1,60}",\s{0,20}"key":\s?"
  `)})`,
  'iy',
);
/** Elsewhere, a number of this size is the hash of a block or a transaction. */
const WALLET_KEY = /(?<=(?:accounts: ?\[\s{0,20}|pk ?[:=] ?|signer ?[:=] ?)["']?)0x[\da-f]{64}\b/iy;
/** A service's class mostly takes the key and nothing else: `maps = Mapbox("…")`. */
const CONSTRUCTOR = /(?<=\w = (?:new )?(?:\w{1,20}\.)?([A-Z][a-z]\w{1,30})\(["'])[\w-]{32}/y;
const HOLDS_DATA = oneOf('big decimal buffer bytes string text error exception public reg');

/** Finds a random word with no prefix and no telling name, such as the argument of `new Client(…)`. */
export function findPlacedToken(text: string, word: string, wordEnd: number, report: Report): void {
  const value = VALUE.exec(word)?.[1];
  if (!value) return;
  const start = wordEnd - value.length;
  if (matchAt(WALLET_KEY, text, start)) return report(start, wordEnd, 'Wallet key');
  const bar = barOfPlace(text, start);
  if (bar === undefined || hasIdPrefix(value) || UUID.test(value) || isSample(value)) return;
  if (isSecret({ text: value, quoted: true }, bar)) report(start, wordEnd, 'Secret key');
}

function barOfPlace(text: string, offset: number): Bar | undefined {
  if (matchAt(PLACE, text, offset)) return Bar.random;
  const type = matchAt(CONSTRUCTOR, text, offset)?.[1];
  if (!type || wordsOf(type).some((word) => FACT_WORD.test(word) || HOLDS_DATA.test(word))) return undefined;
  return Bar.opaque;
}
