import { anyOf, matchAt } from './patterns.ts';

/** Five bits of each of the last three characters. These bits are the same in both letter cases. */
function roll(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & 0x7fff;
}

/** Five bits do not tell scripts apart, so the table also has a flag for ASCII and one for the rest. */
function scriptFlag(code: number): number {
  return code < 128 ? 1 : 2;
}

/**
 * Makes a search for any of many patterns, in any letter case. Each must begin with two or three plain letters.
 * One table look-up a character rules out nearly every offset, in a quarter of the time a regular expression takes.
 */
export function cueFinder(patterns: string): (text: string, from: number) => RegExpExecArray | null {
  const cue = new RegExp(anyOf(patterns), 'iy');
  const mayBeginCue = new Uint8Array(0x8000);
  for (const [letters] of patterns.matchAll(/(?<!\S)[\p{L}\p{M}]{2,3}/gu)) {
    const hash = roll(letters.charCodeAt(0), letters.charCodeAt(1));
    const thirds = letters.length === 3 ? [letters.charCodeAt(2)] : Array(32).keys();
    for (const third of thirds) {
      const slot = roll(hash, third);
      mayBeginCue[slot] = (mayBeginCue[slot] ?? 0) | scriptFlag(letters.charCodeAt(0));
    }
  }

  return (text, from) => {
    for (let at = from; (at = nextCandidate(mayBeginCue, text, at)) >= 0; at++) {
      const match = matchAt(cue, text, at);
      if (match) return match;
    }
    return null;
  };
}

function nextCandidate(mayBeginCue: Uint8Array, text: string, from: number): number {
  const { length } = text;
  if (from + 2 >= length) return -1;
  let hash = roll(text.charCodeAt(from), text.charCodeAt(from + 1));
  for (let at = from + 2; at < length; at++) {
    hash = roll(hash, text.charCodeAt(at));
    const flags = mayBeginCue[hash] ?? 0;
    if (flags !== 0 && flags & scriptFlag(text.charCodeAt(at - 2))) return at - 2;
  }
  return -1;
}
