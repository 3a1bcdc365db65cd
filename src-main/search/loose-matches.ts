import { stemmer } from 'stemmer';
import type { ReadDb } from '../workspace/database.ts';
import { clauseOf, wordClauses } from './clauses.ts';
import type { Clause } from './clauses.ts';
import { completionsOf } from './english.ts';
import { anyOf, knownStems, quote, readPostings, readPrefixPostings, union } from './postings.ts';
import type { Postings } from './postings.ts';
import { partsOf } from './terms.ts';

// Ways to find what was meant, where what was typed finds too little.

type Widened = Clause & { postings: Postings };

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const RESPELLABLE = /^[\p{L}\p{M}]{4,24}$/u;
/** Languages that inflect by endings, and that the stemmer does not know. */
const INFLECTED =
  /^([\p{sc=Cyrillic}\p{sc=Greek}]{4,}?)(?:[аяоеиыую]?(?:ми|го|му|ть|ет|ит|[мхв])|[аеиоуыьюяіαεηιουω]{0,2}σ?)$/u;

/** Words that start with the clause's last. Undefined where that would be too many to mean anything. */
export function byPrefix(db: ReadDb, clause: Clause, isAWord: boolean): Widened | undefined {
  const [typed = []] = clause.phrases;
  const start = typed.slice(0, -1);
  const prefix = typed.at(-1)?.toLowerCase() ?? '';
  if (isAWord && (prefix.length < 3 || /\d$/.test(prefix))) return undefined;
  if (prefix.length < 2 && start.length === 0) return undefined;

  const completed = completionsOf(prefix).map((word) => [...start, word]);
  const lists = [
    start.length > 0 ? readPostings(db, `${quote(typed)}*`) : readPrefixPostings(db, prefix),
    completed.length > 0 ? readPostings(db, anyOf(completed)) : [],
  ];
  const phrases = [typed, ...completed, ...(start.length > 0 && !isAWord ? [start] : [])];
  return { ...clause, phrases, prefix: prefix.length > 1 ? prefix : undefined, postings: union(lists) };
}

/** `миграция` also finds `миграцию`. */
export function byStemOfOtherScript(db: ReadDb, clause: Clause): Widened | undefined {
  const prefix = INFLECTED.exec(clause.phrases[0]?.join(' ') ?? '')?.[1];
  return prefix ? { ...clause, prefix, postings: readPrefixPostings(db, prefix) } : undefined;
}

/** The parts of a path or an identifier: each on its own in a sentence, and otherwise all close together. */
export function byParts({ phrases: [typed = []] }: Clause, isSentence: boolean): Clause[] {
  const parts = typed.flatMap(partsOf).map((part) => [part]);
  if (parts.length < 2 || parts.length > 8) return [];
  if (isSentence) return wordClauses(parts).map((part) => ({ ...part, weight: 1 / Math.sqrt(parts.length) }));
  return [{ ...clauseOf(parts), expression: `NEAR(${parts.map(quote).join(' ')}, ${parts.length + 2})` }];
}

/** The words of the index that are one slip of the finger away. */
export function byRespelling(db: ReadDb, { phrases: [typed = []] }: Clause): Clause | undefined {
  const word = typed.join(' ').toLowerCase();
  if (!RESPELLABLE.test(word)) return undefined;
  const byStem = new Map(slipsOf(word).map((slip) => [stemmer(slip), slip]));
  const known = knownStems(db, [...byStem.keys()].sort());
  return known.length > 0 ? clauseOf(known.map((stem) => [byStem.get(stem) ?? stem])) : undefined;
}

function slipsOf(word: string): string[] {
  const letters = [...new Set(/^[a-z]/.test(word) ? LETTERS : word + lettersNear(word))];
  return Array.from({ length: word.length + 1 }, (_, index) => {
    const [before, after] = [word.slice(0, index), word.slice(index)];
    return [
      before + after.slice(1),
      before + after.charAt(1) + after.charAt(0) + after.slice(2),
      ...letters.flatMap((letter) => [before + letter + after, before + letter + after.slice(1)]),
    ];
  }).flat();
}

/** An alphabet's letters are neighbours in Unicode, so those between a word's lowest and highest are its own. */
function lettersNear(word: string): string {
  const codes = Array.from(word, (letter) => letter.charCodeAt(0));
  const lowest = Math.min(...codes);
  const length = Math.min(40, Math.max(...codes) - lowest);
  return String.fromCharCode(...Array.from({ length }, (_, offset) => lowest + offset));
}
