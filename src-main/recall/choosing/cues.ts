import { stemmer } from 'stemmer';
import { isFiller, wordClauses } from '../../search/clauses.ts';
import type { Pattern } from '../../search/matcher.ts';
import { plainQuery } from '../../search/query.ts';
import type { Phrase } from '../../search/query.ts';
import { CHATTER, COMMONPLACE } from './vocabulary.ts';

/** A word, path or identifier of a prompt that says what it is about. */
export interface Cue extends Pattern {
  /** As search reports it. */
  word: string;
  /** How much finding it means. An ordinary word that is rare in the history counts 1. */
  importance: number;
  /** A word written as a name, such as a service's. */
  isName?: boolean;
}

interface Sentence {
  cues: Cue[];
  /** Cues that stand side by side. "Feature flag" says more than its two words do. */
  pairs: Cue[];
  /** It asks about something other than what is on the screen. */
  isQuestion: boolean;
}

export interface Wording {
  cues: Cue[];
  sentences: Sentence[];
}

const IMPORTANCE = { commonplace: 0.4, pair: 0.45, ordinary: 1, name: 1.4 };

const MOST_SENTENCES = 60;
const SENTENCE_END = /(?<=[.?!])\s+|(?<=[。？！])|\n+/;
const QUESTION = /[?？]\W*$|^\W*(?:what|which|why|how|when|where|who|remind|tell me|do you)\b/i;
const POINTING = /\b(?:this|these)\b/i;
/** A capital inside a sentence or a word, or letters with digits. */
const NAME = /\p{Lu}|\p{L}\d|\d\p{L}/u;

export function asksSomething(text: string): boolean {
  return QUESTION.test(text);
}

export function wordingOf(prompt: string): Wording {
  const all = plainQuery(prompt).prose.split(SENTENCE_END);
  all.splice(MOST_SENTENCES / 2, Math.max(0, all.length - MOST_SENTENCES));
  const known = new Map<string, Cue>();
  const sentences = all.map((sentence) => {
    const { pieces } = plainQuery(sentence);
    const cues = wordClauses(pieces.filter(isTelling)).map(({ phrases }) => {
      const [phrase = []] = phrases;
      const key = phrase.map((word) => stemmer(word)).join(' ');
      const importance = importanceOf(phrase, phrase[0] === pieces[0]?.[0]);
      const isName = phrase.length === 1 && importance === IMPORTANCE.name;
      const cue = known.get(key) ?? { phrases, word: phrase.join(' '), importance, isName };
      known.set(key, cue);
      return cue;
    });
    const isQuestion = asksSomething(sentence) && !POINTING.test(sentence);
    return { cues, pairs: pairsIn(pieces), isQuestion };
  });
  return { cues: [...known.values()], sentences };
}

function pairsIn(pieces: readonly Phrase[]): Cue[] {
  return pieces.flatMap((first, index) => {
    const second = pieces[index + 1];
    if (!second || !isTelling(first) || !isTelling(second)) return [];
    const phrase = [...first, ...second];
    return [{ phrases: [phrase], word: phrase.join(' '), importance: IMPORTANCE.pair }];
  });
}

function isTelling(piece: Phrase): boolean {
  return !piece.every((word) => isFiller([word]) || CHATTER.has(stemmer(word)));
}

function importanceOf(phrase: Phrase, opensSentence: boolean): number {
  const [word = '', second] = phrase;
  // Scripts without spaces give a cue for every two characters, and only some of those are words.
  if (second && phrase.every((part) => part.length === 1)) return IMPORTANCE.commonplace;
  if (second) return IMPORTANCE.name;
  if (COMMONPLACE.has(stemmer(word)) || /^\d{1,2}$/.test(word)) return IMPORTANCE.commonplace;
  return NAME.test(opensSentence ? word.slice(1) : word) ? IMPORTANCE.name : IMPORTANCE.ordinary;
}

/** A word counts in full at this share of the greatest rarity: the longer the history, the more meets by chance. */
const FULL_RARITY = 0.8;
/** Makes up for a history that is too short for its counts to mean anything. */
const IMAGINED_MESSAGES = 400;

/** Lowers the words that this user's history is full of. `rarities` are IDFs over `messages`. */
export function weighByHistory(
  cues: readonly Cue[],
  rarities: ReadonlyMap<string, number>,
  messages: number,
): void {
  const allowance = Math.log(1 + IMAGINED_MESSAGES / (messages + 1));
  const full = FULL_RARITY * Math.log(messages + IMAGINED_MESSAGES);
  for (const cue of cues)
    cue.importance *= Math.min(1, ((rarities.get(cue.word) ?? Infinity) + allowance) / full);
}
