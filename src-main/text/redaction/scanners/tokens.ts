import { endOf, matchAt } from '../patterns.ts';
import { isSample, looksRandom } from '../randomness.ts';
import { findPlacedToken } from './placed-tokens.ts';
import type { Report, Scanner } from './scanner.ts';
import { LIKELY_FAMILIES, TOKEN_FAMILIES } from './token-families.ts';
import { findUnknownTokens } from './unknown-tokens.ts';
import { findWrappedToken } from './wrapped.ts';

/** Every token holds an unbroken run at least this long, which few words of prose or code do. */
const SHORTEST_RUN = 20;

const charactersOf = (pattern: RegExp) =>
  Uint8Array.from({ length: 128 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
const IN_RUN = charactersOf(/[\w~-]/);
const IN_WORD = charactersOf(/[\w~.:+/=@%$-]/);

/** Most long words are paths and identifiers, with neither a digit nor capitals close together. */
const MAY_BE_DRAWN = /\d|[A-Z][a-z]?[A-Z]/;

const findAnyFamily = familyFinder({ ...TOKEN_FAMILIES, ...LIKELY_FAMILIES });
const findUnmistakableFamily = familyFinder(TOKEN_FAMILIES);

/** Short tails say too little for `looksRandom`; no word has this many capitals, or this shape. */
const SURELY_DRAWN = /^A[KS]IA|^A3-|[\da-f]{24}/;
/** The same letters may turn up by chance inside an encoded file. */
const ENCODED_DATA = /[A-Za-z\d+/]{48}[+/]$|^(?=[\w-]*[A-Z])(?=[\w-]*[a-z])(?=[\w-]*\d)[\w-]{49}$/;

const WEBHOOK =
  /(?:hooks\.[\w.-]{1,60}|\/(?:web)?hooks?|\/IncomingWebhook|\/with\/key)\/((?:[\w@-]{1,80}\/){0,5}[\w-]{20,200})/g;
/** Blockchain gateways take their key as a part of the path. */
const KEY_IN_PATH =
  /(?:\.(?:infura\.io|alchemy\.com|alchemyapi\.io)(?:\/ws)?\/v\d|\.quiknode\.pro|\/api[_-]?key)\/([\w-]{20,200})/g;
const ROUTE = /^(?:[a-z]+\/|\d+\/|v\d\/)*/;

/** Tokens that can be told with no name beside them: by a known shape, or by any prefix with a random tail. */
export function scanTokens(text: string, report: Report): void {
  forEachLongWord(text, (word, start) => scanWord(text, word, start, report));
}

export function scanUnmistakableTokens(text: string, report: Report): void {
  forEachLongWord(text, (word, start) => findUnmistakableFamily(word, shifted(report, start)));
}

function forEachLongWord(text: string, visit: (word: string, start: number) => void): void {
  for (let run = nextLongRun(text, 0); run >= 0;) {
    let start = run;
    let end = run + SHORTEST_RUN;
    while (isIn(IN_WORD, text, start - 1)) start--;
    while (isIn(IN_WORD, text, end)) end++;

    const word = text.slice(start, end);
    if (MAY_BE_DRAWN.test(word)) visit(word, start);
    run = nextLongRun(text, end);
  }
}

function shifted(report: Report, offset: number): Report {
  return (start, end, kind) => report(offset + start, offset + end, kind);
}

function scanWord(text: string, word: string, start: number, report: Report): void {
  const reportInWord = shifted(report, start);
  findAnyFamily(word, reportInWord);
  if (word.includes('://')) {
    findInPath(word, WEBHOOK, 'Webhook address', reportInWord);
    findInPath(word, KEY_IN_PATH, 'Token in an address', reportInWord);
  }
  findUnknownTokens(word, text.slice(Math.max(0, start - 16), start), reportInWord);
  findPlacedToken(text, word, start + word.length, report);
  findWrappedToken(text, start, start + word.length, findUnmistakableFamily, report);
}

function isIn(characters: Uint8Array, text: string, offset: number): boolean {
  if (offset < 0 || offset >= text.length) return false;
  const code = text.charCodeAt(offset);
  return code < characters.length && characters[code] === 1;
}

/** Reads each window from its far end, so one space lets it skip the rest: most of a text is never looked at. */
function nextLongRun(text: string, from: number): number {
  for (let start = from; start + SHORTEST_RUN <= text.length;) {
    let at = start + SHORTEST_RUN - 1;
    while (at >= start && isIn(IN_RUN, text, at)) at--;
    if (at < start) return start;
    start = at + 1;
  }
  return -1;
}

function familyFinder(families: Record<string, RegExp>): Scanner {
  const kinds = Object.keys(families);
  const shapes = Object.values(families).map(
    ({ source }) => `(${source.replaceAll(/%(\d+)/g, '[\\w-]{$1}[\\w-]*')})`,
  );
  const family = new RegExp(`(?<![A-Za-z\\d])(?:${shapes.join('|')})`, 'g');
  return (word, report) => {
    for (let match = matchAt(family, word, 0); match; match = matchAt(family, word, endOf(match))) {
      const [token] = match;
      if (isSample(token) || ENCODED_DATA.test(word.slice(Math.max(0, match.index - 49), match.index)))
        continue;
      if (!SURELY_DRAWN.test(token) && !looksRandom(token.slice(-24)) && !looksRandom(token)) continue;
      const start = match.index + (token.startsWith('bot') ? 'bot'.length : 0);
      report(start, endOf(match), kinds[match.indexOf(token, 1) - 1] ?? 'API key');
    }
  };
}

function findInPath(address: string, place: RegExp, kind: string, report: Report): void {
  for (let match = matchAt(place, address, 0); match; match = matchAt(place, address, endOf(match))) {
    const secret = (match[1] ?? '').replace(ROUTE, '');
    if (!isSample(secret) && looksRandom(secret.slice(-32)))
      report(endOf(match) - secret.length, endOf(match), kind);
  }
}
