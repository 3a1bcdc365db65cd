import { endOf, MARGIN, matchAt } from '../patterns.ts';
import { isSample, looksRandom, UUID } from '../randomness.ts';
import type { Report, Span } from './scanner.ts';
import { hasIdPrefix } from './unknown-tokens.ts';

/** A terminal's wrap, also within a box, a shell's `\`, or two strings joined in code. No blank line. */
const BREAK = String.raw`(?:\\|["'](?: ?[+.\\])?)?[ \t│]{0,80}\r?\n(?![ \t>+]{0,80}\r?\n)${MARGIN}(?:│ {0,40}|["'])?`;
const PIECE = String.raw`[\w+/-]{4}[\w+/.-]{0,2048}(?<!\.)={0,2}`;
const NEXT_PIECE = new RegExp(String.raw`${BREAK}(${PIECE})(?=\.?(?:[\s"'\`,;)]|$))`, 'y');

/** The word that begins the next line, if this one ends at an offset and a machine drew that word. */
export function pieceAfter(
  text: string,
  offset: number,
): { text: string; start: number; end: number } | undefined {
  const match = matchAt(NEXT_PIECE, text, offset);
  const piece = match?.[1];
  if (!piece || !looksRandom(piece) || hasIdPrefix(piece) || UUID.test(piece) || isSample(piece))
    return undefined;
  return { text: piece, start: endOf(match) - piece.length, end: endOf(match) };
}

const UNFINISHED = /^[\w+/.:-]{8,}$/;
const HEX_AT_END = /(?<![A-Za-z\d])[\da-f]+$/;
const HEX_KEY_LENGTHS = new Set([32, 48, 64, 96, 128]);
const hasBothCases = (text: string) => /[a-z]/.test(text) && /[A-Z]/.test(text);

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
