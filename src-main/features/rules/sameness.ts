import { subjectOf } from '../../text/words/directives.ts';
import { IS_UNSPACED, wordsOf } from '../../text/words/terms.ts';

export type IsSame = (a: Set<string>, b: Set<string>) => boolean;

/** The share of the shorter sentence's weight that the other must have too, and of the longer one's. */
const LEAST_SHARED = { shorter: 0.6, longer: 0.35 };

/** Words, and pairs of characters where a script has no spaces. */
export function termsOf(text: string): Set<string> {
  const words = wordsOf(subjectOf(text).toLowerCase());
  return new Set(
    words.map((word, index) =>
      IS_UNSPACED.test(word) ? word + (words[index + 1] ?? '') : word.replace(/(?<=...)s$/, ''),
    ),
  );
}

/** Gives the judge of whether two sentences say the same. A term weighs by how rare it is in the user's own prompts. */
export function sameness(prompts: string[]): IsSame {
  const counts = new Map<string, number>();
  for (const prompt of prompts)
    for (const term of termsOf(prompt)) counts.set(term, (counts.get(term) ?? 0) + 1);
  const weightOf = (terms: Set<string>) =>
    [...terms].reduce((sum, term) => sum + Math.log(1 + prompts.length / (counts.get(term) ?? 1)), 0);
  return (a, b) => {
    const both = a.intersection(b);
    if (both.size < 2) return false;
    const [shared, weights] = [weightOf(both), [weightOf(a), weightOf(b)]];
    return (
      shared >= LEAST_SHARED.shorter * Math.min(...weights) &&
      shared >= LEAST_SHARED.longer * Math.max(...weights)
    );
  };
}
