import { endOf, hasBothCases, MARGIN, matchAt } from '../patterns.ts';
import { isSample, looksRandom, UUID } from '../randomness.ts';
import type { Report, Scanner, Span } from './scanner.ts';
import { hasIdPrefix } from './unknown-tokens.ts';

/** A terminal's wrap, also within a box, a shell's `\`, or two strings joined in code. No blank line. */
const BREAK = String.raw`(?:\\|["'](?: ?[+.\\])?)?[ \t│]{0,80}\r?\n(?![ \t>+]{0,80}\r?\n)${MARGIN}(?:│ {0,40}|["'])?`;
const PIECE = String.raw`[\w+/-]{4}[\w+/.-]{0,2048}(?<!\.)={0,2}`;
const NEXT_PIECE = new RegExp(String.raw`${BREAK}(${PIECE})(?=\.?(?:[\s"'\`,;)]|$))`, 'y');

/** The word that begins the next line, if this one ends at an offset and a machine drew that word. */
function pieceAfter(text: string, offset: number): { text: string; start: number; end: number } | undefined {
  const match = matchAt(NEXT_PIECE, text, offset);
  const piece = match?.[1];
  if (!piece || !looksRandom(piece) || hasIdPrefix(piece) || UUID.test(piece) || isSample(piece))
    return undefined;
  return { text: piece, start: endOf(match) - piece.length, end: endOf(match) };
}

const UNFINISHED = /^[\w+/.:-]{8,}$/;
const HEX_AT_END = /(?<![A-Za-z\d])[\da-f]+$/;
const HEX_KEY_LENGTHS = new Set([32, 48, 64, 96, 128]);

/** The rest of a key is drawn from the same characters. A hexadecimal one must also add up, or it is a hash. */
function goesOn(before: string, piece: string): boolean {
  const hex = before.length <= 256 && HEX_AT_END.exec(before)?.[0];
  if (hex && hex.length >= 8)
    return /^[\da-f]+$/.test(piece) && HEX_KEY_LENGTHS.has(hex.length + piece.length);
  return hasBothCases(before) && (hasBothCases(piece) || piece.length < 12) && !/^[\da-f]+$/.test(piece);
}

/** Reports the further lines of the secrets that were wrapped. */
export function scanContinuations(text: string, secrets: Span[], report: Report): void {
  let reached = 0;
  for (const { start, end, kind } of secrets) {
    if (end <= reached) continue;
    reached = end;
    let before = text.slice(start, end);
    for (let piece; (piece = pieceAfter(text, reached)); before = piece.text) {
      if (!UNFINISHED.test(before) || !goesOn(before, piece.text)) break;
      report(piece.start, piece.end, kind);
      reached = piece.end;
    }
  }
}

const AFTER_A_BREAK = /(?<=[\w-](\r?\n[ \t>+]{0,40}))/y;
/** A word in lower case, such as `npm_config`, is whole as it is. */
const FIRST_PIECE = /(?<=(?<![\w+/.-])([\w.-]{0,256}[A-Z\d][\w.-]{0,8}|[a-z_-]{2,16}[_-]))/y;

/** Finds a token whose first line is too short to be told alone. The word at hand may be either line's piece. */
export function findWrappedToken(
  text: string,
  start: number,
  end: number,
  findToken: Scanner,
  report: Report,
): void {
  findAcross(text, end, findToken, report);
  const gap = matchAt(AFTER_A_BREAK, text, start)?.[1];
  if (gap) findAcross(text, start - gap.length, findToken, report);
}

function findAcross(text: string, lineEnd: number, findToken: Scanner, report: Report): void {
  const second = pieceAfter(text, lineEnd);
  const first = second && matchAt(FIRST_PIECE, text, lineEnd)?.[1];
  if (!first) return;
  let isWholeAlone = false;
  findToken(first, () => (isWholeAlone = true));
  if (isWholeAlone) return;
  findToken(first + second.text, (start, end, kind) => {
    if (start >= first.length || end <= first.length) return;
    report(lineEnd - first.length + start, lineEnd, kind);
    report(second.start, second.start + end - first.length, kind);
  });
}
