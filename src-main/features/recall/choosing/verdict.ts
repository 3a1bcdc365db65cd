import { total } from './cues.ts';
import type { Cue, Sentence, Wording } from './cues.ts';

// Evidence is counted in the importance of cues, where a word that the history has only once is worth about 1.

const BAR = { clear: 2.1, related: 1.8 };
const EVIDENCE = {
  here: 0.7,
  /** For a sentence that is found whole. A part of it gets its share. */
  question: 0.8,
  lookingBack: 0.7,
  /** A word counts this much more in the prompt of a turn, which names its subject. */
  inOpening: 0.5,
};
/** Under this much evidence, the manner of asking soon stops counting: "Did we break the build?" */
const FAINT = 0.5;
/** Each word that a passage lacks was one more chance for some passage to match by accident. */
const LACKING = { cost: 0.3, scale: 3 };
const LEAST_SHARE = {
  /** Of the prompt, for one word to be enough: "What did we decide about X?" */
  alone: 0.5,
  /** Of an instruction, for another project to bear on it. */
  elsewhere: 0.5,
};

/** The cues and pairs that a passage has. */
export interface Match {
  found: ReadonlySet<Cue>;
  opening: ReadonlySet<Cue>;
  isHere: boolean;
}

export interface Verdict {
  /** The importance of all that was found. Zero if the passage is not about the prompt. */
  score: number;
  /** False for a passage on the same subject that says too little of the prompt to be given on its own. */
  isClear: boolean;
}

/** One sentence of the prompt is enough to ask for a passage. */
export function judge({ cues, sentences }: Wording, match: Match): Verdict {
  const met = cues.filter((cue) => match.found.has(cue));
  const coverage = total(met) / (total(cues) || 1);
  const isAlone = met.flatMap(({ phrases: [words = []] }) => words).length < 2;
  if (isAlone && coverage < LEAST_SHARE.alone) return { score: 0, isClear: false };

  const best = Math.max(...sentences.map((sentence) => evidenceFor(sentence, match, coverage)));
  const chance = LACKING.cost * Math.log1p((total(cues) - total(met)) / LACKING.scale);
  const evidence = best + (match.isHere ? EVIDENCE.here : 0) - chance;
  return { score: evidence >= BAR.related ? total([...match.found]) : 0, isClear: evidence >= BAR.clear };
}

function evidenceFor(sentence: Sentence, { found, opening, isHere }: Match, coverage: number): number {
  const { cues, pairs, isQuestion, looksBack } = sentence;
  const met = cues.filter((cue) => found.has(cue));
  const share = total(met) / (total(cues) || 1);
  if (!isHere && !isQuestion && share < LEAST_SHARE.elsewhere) return 0;
  const own = total(met) + total(pairs.filter((pair) => found.has(pair)));
  const asking = (isQuestion ? EVIDENCE.question : 0) + (looksBack ? EVIDENCE.lookingBack : 0);
  const subject = EVIDENCE.inOpening * total(met.filter((cue) => opening.has(cue)));
  // The other sentences bear it out only as far as the passage covers the whole prompt.
  const others = coverage * (total([...found]) - own);
  return own + subject + others + Math.min(asking * share, (own / FAINT) ** 2);
}
