import type { Cue, Wording } from './cues.ts';

interface Bar {
  /** The summed importance of the cues that a passage has. */
  evidence: number;
  /** That sum as a share of a sentence's. */
  share: number;
  /** With this much evidence the share does not matter: the rest of the sentence says what to do with it. */
  ample: number;
  /** The share at which one cue is enough, for a prompt that is a question: "What did we decide about X?" */
  aloneShare: number;
}

const BARS: Record<'here' | 'elsewhere', Bar> = {
  here: { evidence: 1.3, share: 0.35, ample: 2.8, aloneShare: 0.55 },
  elsewhere: { evidence: 1.7, share: 0.62, ample: 3.6, aloneShare: 1 },
};

/** One cue alone must also be rare in the history. */
const ALONE_EVIDENCE = 0.75;

/** A question about a rare name is seldom worded like its answer, so this share of it is enough anywhere. */
const NAMED = { importance: 1.3, share: 0.5 };

const total = (cues: readonly Cue[]) => cues.reduce((sum, { importance }) => sum + importance, 0);

export interface Verdict {
  /** The importance of all that was found. Zero if the passage is not about the prompt. */
  score: number;
  /** False for a passage on the same subject that says too little of the prompt to be given on its own. */
  isClear: boolean;
}

/** Judges a passage by the cues that it has. One sentence of the prompt is enough to ask for it. */
export function judge(wording: Wording, found: ReadonlySet<Cue>, standing: keyof typeof BARS): Verdict {
  const bar = BARS[standing];
  const matches = wording.sentences.map(({ cues, pairs, isQuestion }) => {
    const met = cues.filter((cue) => found.has(cue));
    const bonus = total(pairs.filter((pair) => found.has(pair)));
    const evidence = total(met) + bonus;
    const isAnswer =
      isQuestion && total(met) >= Math.max(ALONE_EVIDENCE, bar.aloneShare * total(wording.cues));
    const isRelated =
      met.flatMap(({ phrases: [words = []] }) => words).length > 1 && evidence >= bar.evidence;
    const saysEnough = evidence >= Math.min(bar.ample, bar.share * (total(cues) + bonus));
    const asksAboutName =
      isQuestion &&
      met.some(({ isName, importance }) => isName && importance >= NAMED.importance) &&
      total(met) >= NAMED.share * total(cues);
    return { isRelated, isClear: isAnswer || (isRelated && (saysEnough || asksAboutName)) };
  });
  const isClear = matches.some((match) => match.isClear);
  return { isClear, score: isClear || matches.some(({ isRelated }) => isRelated) ? total([...found]) : 0 };
}
