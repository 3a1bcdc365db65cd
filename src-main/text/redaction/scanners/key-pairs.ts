import { endOf, hasBothCases } from '../patterns.ts';
import { isSample, looksRandom } from '../randomness.ts';
import type { Report, Span } from './scanner.ts';

const wholeWord = (shape: string) =>
  new RegExp(String.raw`(?:(?<![\w+/-])|(?<=^[+-]))${shape}(?![\w+/=-])`, 'gm');

/** These services issue an id with a prefix, and a secret with none but of a fixed length. */
const SECRET_OF_ID = new Map([
  ['AWS access key', { kind: 'AWS secret key', shape: wholeWord('[A-Za-z\\d+/]{40}') }],
  ['Alibaba Cloud key', { kind: 'Alibaba Cloud secret', shape: wholeWord('[A-Za-z\\d]{30}') }],
  ['Tencent Cloud key', { kind: 'Tencent Cloud secret', shape: wholeWord('[A-Za-z\\d]{32}') }],
  ['Twilio key', { kind: 'Twilio secret', shape: wholeWord('[A-Za-z\\d]{32}') }],
]);
const REACH = 160;

/** Reports the secret that stands near each id that was found. */
export function scanKeyPairs(text: string, ids: Span[], report: Report): void {
  for (const id of ids) {
    const secret = SECRET_OF_ID.get(id.kind);
    if (!secret) continue;
    const from = Math.max(0, id.start - REACH);
    const near = text.slice(from, id.end + REACH);
    for (const match of near.matchAll(secret.shape)) {
      const [start, end] = [from + match.index, from + endOf(match)];
      const isCutOff = (start === from && from > 0) || end === id.end + REACH;
      if (!isCutOff && isDrawn(match[0])) report(start, end, secret.kind);
    }
  }
}

function isDrawn(word: string): boolean {
  return hasBothCases(word) && looksRandom(word) && !isSample(word);
}
