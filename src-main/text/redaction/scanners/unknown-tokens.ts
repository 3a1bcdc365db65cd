import { endOf, hasBothCases, matchAt, oneOf, wordsOf } from '../patterns.ts';
import { isSample, looksRandom, UUID } from '../randomness.ts';
import type { Report } from './scanner.ts';

/** Up to three short words, then a tail; but no part of a path, a file name or encoded data. A diff's sign may lead. */
const CANDIDATE =
  /(?:(?<![\w.+/@-])|(?<=^[+-]))((?:(?:[A-Z]?[a-z]{1,12}\d{0,3}|[a-z]\d[a-z\d]{0,4}|[A-Z]{2,10})[_.-]){1,3})([\w-]{18}[\w-]*)(?![\w+/@-]|\.\w)/g;

const SECRET_WORD = oneOf('[a-z]?sk ak [a-z]*key [a-z]*api [a-z]{0,3}pat [a-z]*token tok [a-z]*secret sec');
const STAGE_WORD = oneOf('live prod test dev sandbox auth');
const ID_WORD = oneOf(`
  id req request msg message resp response toolu srvtoolu call fc rs ws ctc chatcmpl cmpl run step thread asst file
  batch msgbatch evt event user org acct cus pi cs ch sub price txn order session sess job task trace span dpl prj wamid conv
  pk pub public client sha md hash commit diff build cache tmp temp index chunk node image snapshot nonce cursor etag
`);
const NAMED_AS_ID =
  /(?:id|hash|sha|digest|cursor|etag|nonce|integrity|checksum|name|list|state|challenge|alphabet|(?:site|public)_?key|"[nxy])\W{1,5}$/i;
/** After a dot, the tail might be a member's name or a short hash. */
const DENSE_TAIL = /^(?=.*\d\D+\d)[A-Za-z\d]{24}/;
const LONG_TAIL = /^[A-Za-z\d]{48}/;

/** Finds the tokens of services that no table lists. `lead` is the text just before the word. */
export function findUnknownTokens(word: string, lead: string, report: Report): void {
  for (let match = matchAt(CANDIDATE, word, 0); match; match = matchAt(CANDIDATE, word, endOf(match))) {
    const [, prefix = '', tail = ''] = match;
    if (!isToken(prefix, tail.slice(0, 200))) continue;
    if (NAMED_AS_ID.test(lead + word.slice(Math.max(0, match.index - 16), match.index))) continue;
    report(match.index, endOf(match), 'API key');
  }
}

export function hasIdPrefix(word: string): boolean {
  return ID_WORD.test(/^([a-z]+)\d*[_-]/i.exec(word)?.[1] ?? '');
}

/** Ids look much like tokens, but are shorter, hexadecimal, or have a prefix that says what they name. */
function isToken(prefix: string, tail: string): boolean {
  if (!looksRandom(tail) || isSample(tail)) return false;
  const words = wordsOf(prefix).filter((word) => !/^(?:v|\d+)$/.test(word));
  if (ID_WORD.test(words[0] ?? '')) return false;
  if (UUID.test(tail))
    return words.some((word) => SECRET_WORD.test(word)) && words.every((word) => word.length <= 6);
  if (!/[A-Za-z\d]{10}/.test(tail)) return false;

  const isMixedCase = hasBothCases(tail);
  const saysSecret = (word: string) => SECRET_WORD.test(word) || STAGE_WORD.test(word);
  if (prefix.endsWith('.')) return /[a-z]/.test(prefix) && (isMixedCase ? DENSE_TAIL : LONG_TAIL).test(tail);
  if (isMixedCase && /^[A-Z]{4,}_$/.test(prefix) && /\d/.test(tail)) return true;
  if (isMixedCase ? words.some(saysSecret) : saysSecret(words.at(-1) ?? '') && /\w{24}/.test(tail))
    return true;
  if (words.some((word) => ID_WORD.test(word))) return false;
  if (/[A-Z]/.test(tail)) return tail.length >= 30 && /\d/.test(tail);
  return prefix.endsWith('_') && /[a-z\d]{40}/.test(tail);
}
