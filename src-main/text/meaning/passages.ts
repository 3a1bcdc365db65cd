import type { Range } from '#shared/api/search.ts';

/** Raise it with any change to what this file returns, and every workspace embeds its history again. */
export const PASSAGES_VERSION = 1;

/** In bytes of UTF-8, which follow the amount that is said more closely than characters do, across scripts. */
const PASSAGE_BYTES = 500;
/** Of a longer text, its start and its end are embedded. What lies between is usually pasted. */
const MOST_PASSAGES = 48;
/** Where to cut, best first: before a heading, between paragraphs, lines, sentences and words. */
const BREAKS = [/\n(?=#{1,6} )/g, /\n\s*\n/g, /\n/g, /[.!?]\s|[。！？]/g, /\s|[，、]/g];

/** Cuts one text into stretches of about equal size, each small enough to be about one thing. */
export function passagesOf(text: string): Range[] {
  const passages: Range[] = [];
  let bytesLeft = Buffer.byteLength(text);
  for (let start = 0, end = 0; start < text.length; start = end) {
    const share = bytesLeft / Math.ceil(bytesLeft / PASSAGE_BYTES);
    end =
      bytesLeft <= PASSAGE_BYTES
        ? text.length
        : start + cutOf(text.slice(start, start + 2 * PASSAGE_BYTES), share);
    const passage = text.slice(start, end);
    bytesLeft -= Buffer.byteLength(passage);
    if (/\p{L}/u.test(passage)) passages.push([start, end]);
  }
  passages.splice(MOST_PASSAGES / 2, Math.max(0, passages.length - MOST_PASSAGES));
  return passages;
}

/** The best break at roughly this many bytes into a text. */
function cutOf(text: string, bytes: number): number {
  const charactersIn = (share: number) =>
    new TextEncoder().encodeInto(text, new Uint8Array(Math.round(share * bytes))).read;
  const [earliest, ideal, latest] = [charactersIn(0.6), charactersIn(1), charactersIn(1.3)];
  for (const pattern of BREAKS) {
    const ends = Array.from(text.matchAll(pattern), ({ 0: found, index }) => index + found.length);
    const [nearest] = ends
      .filter((end) => end >= earliest && end <= latest)
      .sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal));
    if (nearest) return nearest;
  }
  return ideal;
}

/** Without the marks of Markdown and the lines of tables, which take the model's time and tell it nothing. */
export function plainWording(passage: string): string {
  return passage.replace(/[*`#|\u2500-\u257f]+|[-=_]{3,}/g, ' ');
}
