import { stemmer } from 'stemmer';
import { isFiller, stemsOf, wordClauses } from '../../search/clauses.ts';
import type { Pattern } from '../../search/matcher.ts';
import { plainQuery } from '../../search/query.ts';
import type { Phrase } from '../../search/query.ts';
import { CHATTER, COMMONPLACE } from './vocabulary.ts';

/** A word, path or identifier of a prompt that says what it is about. */
export interface Cue extends Pattern {
  /** How much finding it means. An ordinary word that the history has only once counts about 1. */
  importance: number;
}

/** Two cues that stand side by side. "Feature flag" says more than its two words do. */
export interface Pair extends Cue {
  parts: [Cue, Cue];
}

export interface Sentence {
  cues: Cue[];
  pairs: Pair[];
  /** It asks about something other than what is on the screen. */
  isQuestion: boolean;
  /** It speaks of "we" or "again", and so of a past that it expects to be known. */
  looksBack: boolean;
}

export interface Wording {
  cues: Cue[];
  sentences: Sentence[];
}

const IMPORTANCE = { commonplace: 0.5, pair: 0.6, ordinary: 1, name: 1.4 };

const MOST_SENTENCES = 12;
const MOST_QUESTIONS = 4;
const SENTENCE_END = /(?<=[.?!])\s+|(?<=[。？！])|\n+/;
const QUESTION = /[?？]\W*$|^\W*(?:what|which|why|how|when|where|who|remind|tell me|do you)\b/i;
/** It points at the screen, or is a request put politely. */
const ABOUT_NOW = /\b(?:this|these|(?:can|could|would|will) you|(?:can|could|shall) we)\b/i;
/** "Should we" looks ahead. */
const LOOKING_BACK =
  /\b(?:(?<!(?:can|could|shall|should) )we|our|again|remind|remember|earlier|last time)\b/i;
/** A capital inside a sentence or a word, or letters with digits. */
const NAME = /\p{Lu}|\p{L}\d|\d\p{L}/u;

export function asksSomething(text: string): boolean {
  return QUESTION.test(text);
}

export function total(cues: readonly Cue[]): number {
  return cues.reduce((sum, { importance }) => sum + importance, 0);
}

export function wordingOf(prompt: string): Wording {
  const known = new Map<string, Cue>();
  const sentences = sentencesOf(prompt).map((sentence) => {
    const { pieces } = plainQuery(sentence);
    const cues = wordClauses(pieces.filter(isTelling)).map(({ phrases }) => {
      const [phrase = []] = phrases;
      const importance = importanceOf(phrase, phrase[0] === pieces[0]?.[0]);
      const cue = known.get(stemsOf(phrase)) ?? { phrases, importance };
      known.set(stemsOf(phrase), cue);
      return cue;
    });
    const isQuestion = asksSomething(sentence) && !ABOUT_NOW.test(sentence);
    return { cues, pairs: pairsIn(pieces, known), isQuestion, looksBack: LOOKING_BACK.test(sentence) };
  });
  return { cues: [...known.values()], sentences };
}

function sentencesOf(prompt: string): string[] {
  const all = plainQuery(prompt).prose.split(SENTENCE_END);
  const questions = all.filter((sentence) => /[?？]$/.test(sentence));
  return [...new Set([...endsOf(all, MOST_SENTENCES), ...endsOf(questions, MOST_QUESTIONS)])];
}

/** The start and the end of a long prompt say what is wanted. What lies between is usually pasted. */
export function endsOf<Item>(items: readonly Item[], most: number): Item[] {
  return items.toSpliced(most / 2, Math.max(0, items.length - most));
}

function pairsIn(pieces: readonly Phrase[], known: ReadonlyMap<string, Cue>): Pair[] {
  const cues = pieces.map((piece) => known.get(stemsOf(piece)));
  const pairs = new Map<string, Pair>();
  for (const [index, first] of cues.entries()) {
    const second = cues[index + 1];
    const phrase = pieces.slice(index, index + 2).flat();
    if (first && second)
      pairs.set(stemsOf(phrase), { phrases: [phrase], importance: IMPORTANCE.pair, parts: [first, second] });
  }
  return [...pairs.values()];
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
