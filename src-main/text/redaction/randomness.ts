import { wordsOf } from './patterns.ts';

/** For each letter, the letters that often follow it in English words and in identifiers. */
const USUAL_FOLLOWERS: Record<string, string> = {
  a: 'bcdfgiklmnprstuvwxy',
  b: 'aeijlorsuy',
  c: 'acehiklorstuy',
  d: 'abdegilorsuy',
  e: 'abcdefgilmnpqrstvwxy',
  f: 'aefilortuy',
  g: 'aeghilnorsu',
  h: 'aeiortuy',
  i: 'abcdefglmnoprstvxz',
  j: 'aeosu',
  k: 'aeis',
  l: 'adeilostuy',
  m: 'abeilmopsuy',
  n: 'acdefgiknostuvy',
  o: 'abcdfgiklmnoprstuvwx',
  p: 'aehiloprstuy',
  q: 'lu',
  r: 'acdegiklmnorstuvy',
  s: 'acehikloprstuwy',
  t: 'acehiloprstuy',
  u: 'abcdegilmnprst',
  v: 'aeio',
  w: 'aehinors',
  x: 'aceipt',
  y: 'eilmnopst',
  z: 'aeio',
};

/** Drawn at random, half or more of the joints between characters are rough; in identifiers, about a tenth. */
const ROUGH_SHARE = 0.3;
const SAMPLE_LENGTH = 96;

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const HEXADECIMAL = /^(?=.*\d)(?=.*[a-f])[\da-f-]{16,}$/i;
const CAMEL_CASE_JOINT = /(?<=[a-z]{2})(?=[A-Z][a-z]{2})/g;

const isDigit = (character: string) => character <= '9';
const isLower = (character: string) => character >= 'a';

function isRough(left: string, right: string): boolean {
  if (isDigit(left) || isDigit(right)) return isDigit(left) !== isDigit(right);
  if (isLower(left) && !isLower(right)) return true;
  return !USUAL_FOLLOWERS[left.toLowerCase()]?.includes(right.toLowerCase());
}

function isWord(word: string): boolean {
  let rough = 0;
  for (let at = 1; at < word.length; at++) if (isRough(word.charAt(at - 1), word.charAt(at))) rough++;
  return word.length >= 3 && !isDigit(word.charAt(0)) && rough <= (word.length >= 7 ? 1 : 0);
}

/** Acronyms and digits make rough joints too, as in `web3authJwt`, but half of an identifier is still words. */
function isSpelled(sample: string): boolean {
  const pieces = wordsOf(sample);
  const words = pieces.filter(isWord);
  return words.some(({ length }) => length >= 4) && words.join('').length * 2 >= pieces.join('').length;
}

/** Whether a machine drew this, rather than a person spelling it. Hashes and ids pass too: never use it alone. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (HEXADECIMAL.test(sample)) return true;
  let joints = 0;
  let rough = 0;
  for (const word of sample.replace(CAMEL_CASE_JOINT, ' ').split(/[^A-Za-z\d]+/)) {
    for (let at = 1; at < word.length; at++) {
      joints++;
      if (isRough(word.charAt(at - 1), word.charAt(at))) rough++;
    }
  }
  return rough >= 3 && rough >= joints * ROUGH_SHARE && !isSpelled(sample);
}

/** Documentation fills its tokens with one letter, the alphabet or a word. */
export function isSample(token: string): boolean {
  return /[xX]{8}|0{16}|EXAMPLE|abcdefgh|ABCDEFGH/.test(token);
}
