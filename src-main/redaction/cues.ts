import { anyOf, matchAt } from './patterns.ts';

/** Five bits of each of the last three characters. These bits are the same in both letter cases. */
const roll = (hash: number, code: number) => ((hash << 5) | (code & 31)) & 0x7fff;

/**
 * Makes a search for any of many patterns, in any letter case. Each must begin with two or three plain letters.
 * One table look-up a character rules out nearly every offset, in a quarter of the time a regular expression takes.
 */
export function cueFinder(patterns: string): (text: string, from: number) => RegExpExecArray | null {
  const cue = new RegExp(anyOf(patterns), 'iy');
  const mayBeginCue = new Uint8Array(0x8000);
  for (const [letters] of patterns.matchAll(/(?<!\S)\p{L}{2,3}/gu)) {
    const hash = roll(letters.charCodeAt(0), letters.charCodeAt(1));
    if (letters.length === 3) mayBeginCue[roll(hash, letters.charCodeAt(2))] = 1;
    else mayBeginCue.fill(1, roll(hash, 0), roll(hash, 31) + 1);
  }

  return (text, from) => {
    let hash = 0;
    for (let at = from; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at));
      const match = mayBeginCue[hash] === 1 && at - 2 >= from && matchAt(cue, text, at - 2);
      if (match) return match;
    }
    return null;
  };
}
