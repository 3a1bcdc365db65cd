/* oxlint-disable typescript/no-non-null-assertion */

/** Each piece with its log probability. Its place in the list is its token. */
export type Vocabulary = Array<[piece: string, score: number]>;

const [START, END, UNKNOWN] = [0, 2, 3];
const LONGEST_PIECE = 16;
const UNKNOWN_SCORE = -100;
const WORD_START = '▁';

/** SentencePiece's unigram model: each word is cut into its most probable pieces. */
export function createTokenizer(vocabulary: Vocabulary): (text: string) => number[] {
  const scores = new Float32Array(vocabulary.length);
  const tokens = new Map<string, number>();
  // The first few are signals to the model, which no text may spell.
  for (let token = UNKNOWN + 1; token < vocabulary.length; token++) {
    tokens.set(vocabulary[token]![0], token);
    scores[token] = vocabulary[token]![1];
  }

  function piecesOf(word: string): number[] {
    // For each length, the best way to cut that much of the word, by its last piece.
    const best = [{ score: 0, start: 0, token: START }];
    for (let end = 1; end <= word.length; end++) {
      let choice = { score: best[end - 1]!.score + UNKNOWN_SCORE, start: end - 1, token: UNKNOWN };
      for (let start = Math.max(0, end - LONGEST_PIECE); start < end; start++) {
        const token = tokens.get(word.slice(start, end));
        const score = token ? best[start]!.score + scores[token]! : -Infinity;
        if (score > choice.score) choice = { score, start, token: token! };
      }
      best.push(choice);
    }
    const pieces: number[] = [];
    for (let end = word.length; end > 0; end = best[end]!.start) {
      const { token } = best[end]!;
      if (token !== UNKNOWN || pieces.at(-1) !== UNKNOWN) pieces.push(token);
    }
    return pieces.reverse();
  }

  return (text) => {
    const words = text.normalize('NFKC').match(/[^\s\p{Cc}\p{Cf}]+/gu) ?? [];
    return [START, ...words.flatMap((word) => piecesOf(WORD_START + word)), END];
  };
}
