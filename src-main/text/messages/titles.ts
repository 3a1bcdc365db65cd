import { textsOf } from './content.ts';
import type { Wording } from './content.ts';

const SHORTEST_TELLING_WORD = 4;
const SHORTEST_QUOTE = 6;

export interface Title {
  text: string;
  /** Who wrote it, if that is known. */
  origin: 'agent' | 'user' | null;
}

/** Whether a title has to go with these messages, unasked: it quotes one, or the agent made it from one. */
export function goesWith(
  { text, origin }: Title,
  erased: readonly Wording[],
  withFirstPrompt: boolean,
): boolean {
  const title = text.toLowerCase().replace(/…$/, '');
  const texts = erased.flatMap(textsOf).map((each) => each.toLowerCase());
  if (texts.some((each) => quotes(each, title) || quotes(title, each))) return true;
  if (origin === 'user') return false;
  if (origin === 'agent' && withFirstPrompt) return true;
  const words = tellingWords(title);
  return (
    2 * words.filter((word) => texts.some((each) => each.includes(word))).length >= Math.max(words.length, 1)
  );
}

function quotes(whole: string, part: string): boolean {
  return part.length >= SHORTEST_QUOTE && whole.includes(part);
}

function tellingWords(title: string): string[] {
  return (title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap((word) => {
    // Scripts without spaces make one long word of a sentence.
    if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(word)) return word.match(/../gu) ?? [];
    return word.length >= SHORTEST_TELLING_WORD ? [word] : [];
  });
}
