import { endOf, MARGIN, matchAt } from '../patterns.ts';
import { looksRandom } from '../randomness.ts';
import type { Report } from './scanner.ts';

const KIND = 'Private key';

const MARKER =
  /---- ?(BEGIN|END) (?:[A-Z\d ]{0,30}PRIVATE KEY|OpenVPN [\w -]{1,24} key(?: V1)?)[A-Z ]{0,8}-{4,5}|Private-Lines: \d+/g;
const HEADERS = /(?:[^A-Za-z]{0,24}(?:Proc-Type|DEK-Info|Version|Comment): .{0,100}){0,4}/y;
/** Between two lines of a key may stand quotes, other signs or a margin. */
const GAP = String.raw`(?:(?:[^A-Za-z\d]|\d{1,6}(?=[\t→:|])){0,40}?|${MARGIN})`;
const FULL_LINE = new RegExp(String.raw`${GAP}([A-Za-z\d+/]{20}[A-Za-z\d+/=]*)`, 'y');
const SHORT_LINE = /\s[\s>+]{0,20}([A-Za-z\d+/]{2,19}={0,2})(?![^\r\n"'`])/y;
const BASE64_RUN = /[A-Za-z\d+/]{32}[A-Za-z\d+/=]*/g;
const ENDS_IN_DATA = /[A-Za-z\d=]$|[A-Za-z\d][+/]$/;
/** More than the longest key in use, with a prefix on each line. */
const LONGEST_BLOCK = 32_000;

/** PEM, OpenSSH, PGP, OpenVPN and PuTTY keys, whole or cut off at either end. Their marker lines stay. */
export function scanKeyBlocks(text: string, report: Report): void {
  if (text.includes('kty"')) reportWebKeys(text, report);
  const hasMarker = text.includes('----') && (text.includes('KEY') || text.includes('VPN'));
  if (!hasMarker && !text.includes('Lines: ')) return;
  let previousEnd = 0;
  for (const marker of text.matchAll(MARKER)) {
    if (marker[1] === 'END') reportBefore(text, previousEnd, marker.index, report);
    else reportAfter(text, endOf(marker), report);
    previousEnd = endOf(marker);
  }
}

const PRIVATE_MEMBER = /(?<="(?:[dpqk]|d[pq]|qi)": ?")[\w-]{20}[\w=-]*/g;

/** A JSON Web Key holds its public and its private numbers side by side. */
function reportWebKeys(text: string, report: Report): void {
  for (const member of text.matchAll(PRIVATE_MEMBER)) report(member.index, endOf(member), KIND);
}

const isKeyData = (line: string) => line.includes('AAAA') || looksRandom(line);

/** Follows the lines of key data after a first marker, as there may be no last one. */
function reportAfter(text: string, offset: number, report: Report): void {
  let start: number | undefined;
  let end = offset + (matchAt(HEADERS, text, offset)?.[0].length ?? 0);
  for (let line; (line = matchAt(FULL_LINE, text, end)) && isKeyData(line[1] ?? ''); end = endOf(line)) {
    start ??= endOf(line) - (line[1]?.length ?? 0);
  }
  if (start === undefined) return;
  const last = matchAt(SHORT_LINE, text, end);
  report(start, last && (last[0].endsWith('=') || looksRandom(last[0])) ? endOf(last) : end, KIND);
}

/** How much else, such as a log prefix or a short last line, may stand between runs of key data. */
const WIDEST_GAP = 100;

/** Takes the key data that leads up to a last marker, whatever stands at the start of its lines. */
function reportBefore(text: string, earliest: number, marker: number, report: Report): void {
  const from = Math.max(earliest, marker - LONGEST_BLOCK);
  const block = text.slice(from, marker);
  let start = block.length;
  for (const run of [...block.matchAll(BASE64_RUN)].reverse()) {
    if (start - endOf(run) > WIDEST_GAP || !isKeyData(run[0])) break;
    start = run.index;
  }
  if (start === block.length) return;
  let end = block.length;
  while (!ENDS_IN_DATA.test(block.slice(end - 2, end))) end--;
  report(from + start, from + end, KIND);
}
