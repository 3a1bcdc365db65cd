import { UNSPACED } from '../words/terms.ts';

const WORD = new RegExp(String.raw`[[\p{L}\p{M}]--[${UNSPACED}]]+`, 'gv');
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
/** The model's vocabulary spells real words in long pieces, and keys struck at random in short ones. */
const LETTERS_PER_TOKEN = 2.5;
/** Each text begins and ends with one. */
const FRAMING_TOKENS = 2;

/** Whether half of a text is words. The model gives anything a vector, and nonsense is near all sorts of things. */
export function isLanguage(text: string, tokenize: (text: string) => number[]): boolean {
  if (HAS_UNSPACED.test(text)) return true;
  const isWord = (word: string) => {
    const tokens = tokenize(word.toLowerCase()).length - FRAMING_TOKENS;
    // Other alphabets have less of the vocabulary.
    return (
      tokens === 1 || (/^[a-z]+$/i.test(word) ? word.length : 2 * word.length) / tokens >= LETTERS_PER_TOKEN
    );
  };
  const words = text.match(WORD) ?? [];
  return words.length > 0 && words.filter(isWord).length >= words.length / 2;
}
