import type { RawMessage } from '../../text/messages/arrival.ts';

const SHORTEST_TELLING_WORD = 4;
const SHORTEST_QUOTE = 6;

export function searchableText({ text, steps = [] }: Pick<RawMessage, 'text' | 'steps'>): string {
  return [text, ...steps.map((step) => step.detail)].join('\n').toLowerCase();
}

/** An agent's title paraphrases the chat, so one shared word is enough to suspect it. */
export function echoes(title: string, erasedTexts: readonly string[]): boolean {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const telling = words.flatMap((word) =>
    // Scripts without spaces make one long word of a sentence.
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(word)
      ? (word.match(/../gu) ?? [])
      : word.length >= SHORTEST_TELLING_WORD
        ? [word]
        : [],
  );
  return (
    quotes(title, erasedTexts) || erasedTexts.some((text) => telling.some((word) => text.includes(word)))
  );
}

/** A title that the user chose goes only if it was taken from an erased text, or holds all of one. */
export function quotes(title: string, erasedTexts: readonly string[]): boolean {
  const lower = title.toLowerCase().replace(/…$/, '');
  const holds = (whole: string, part: string) => part.length >= SHORTEST_QUOTE && whole.includes(part);
  return erasedTexts.some((text) => holds(text, lower) || holds(lower, text));
}
