import { stemmer } from 'stemmer';
import { partsOf } from '../../text/words/terms.ts';
import { clauseOf, isFiller, splitUnspaced, typedPhrase, wordClauses } from './clauses.ts';
import type { Clause, FoundClause } from './clauses.ts';
import { completionsOf } from './english.ts';
import {
  anyOf,
  knownStems,
  quote,
  readNewestPostings,
  readPostings,
  readPrefixPostings,
  union,
} from './postings.ts';
import type { Phrase } from './query.ts';
import type { IndexReader } from './reading.ts';
import { withVeryWords } from './verbatim.ts';

// Ways to find what was meant, where what was typed finds too little.

const SHORTEST_ROOT = 5;
const MOST_PARTS = 12;
const MOST_SLIPS_CHECKED = 1_000;
const PART_WEIGHT = 0.7;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const RESPELLABLE = /^[\p{L}\p{M}]{4,24}$/u;
/** Languages that inflect by endings, and that the stemmer does not know. */
const INFLECTED =
  /^([\p{sc=Cyrillic}\p{sc=Greek}]{4,}?)(?:[аяоеиыую]?(?:ми|го|му|ть|ет|ит|[мхв])|[аеиоуыьюяіαεηιουω]{0,2}σ?)$/u;

/** With the words that start with the clause's last. Undefined where those are too many to mean anything. */
export function byPrefix(index: IndexReader, clause: FoundClause): FoundClause | undefined {
  const typed = typedPhrase(clause);
  const start = typed.slice(0, -1);
  const last = typed.at(-1)?.toLowerCase() ?? '';
  const isAWord = clause.postings.length > 0;
  if (isAWord ? last.length < 3 || /\d$/.test(last) : last.length < 2 && start.length === 0) return undefined;

  const prefix = INFLECTED.exec(last)?.[1] ?? last;
  const completed = completionsOf(last).map((word) => [...start, word]);
  const postings = union([
    clause.postings,
    start.length > 0 ? readPostings(index.db, `${quote(typed)}*`) : readPrefixPostings(index.db, prefix),
    completed.length > 0 ? readPostings(index.db, anyOf(completed)) : [],
  ]);
  return index.found(
    { ...clause, phrases: [...clause.phrases, ...completed], prefix: [...start, prefix] },
    postings,
  );
}

/** With the words of the same root: `injury` also finds `injured`, and `миграция` finds `миграцию`. */
export function byFamily(index: IndexReader, clause: FoundClause): FoundClause | undefined {
  const [word = '', another] = typedPhrase(clause);
  const root = INFLECTED.exec(word)?.[1] ?? stemmer(word).replace(/i$/, '');
  if (another || root.length < SHORTEST_ROOT || /\d/.test(root)) return undefined;
  return index.found(
    { ...clause, prefix: [root] },
    union([clause.postings, readPrefixPostings(index.db, root)]),
  );
}

/** The parts of a path or an identifier, close together in any order. */
export function byNearParts(index: IndexReader, clause: Clause): FoundClause | undefined {
  const parts = partsOfClause(clause);
  if (parts.length === 0) return undefined;
  return index.read({
    ...clauseOf(parts),
    expression: `NEAR(${parts.map(quote).join(' ')}, ${parts.length + 2})`,
  });
}

/** In a sentence, the parts of all paths and identifiers that occur nowhere count as lesser words of their own. */
export function byLooseParts(
  index: IndexReader,
  missing: readonly Clause[],
  all: readonly Clause[],
): FoundClause[] {
  const asked = new Set(all.map(({ expression }) => expression.toLowerCase()));
  const parts = wordClauses(missing.flatMap(partsOfClause).filter((part) => !isFiller(part)))
    .filter(({ expression }) => !asked.has(expression.toLowerCase()))
    .slice(0, MOST_PARTS);
  return index.readWords(parts.map((part) => ({ ...part, weight: PART_WEIGHT })));
}

function partsOfClause(clause: Clause): Phrase[] {
  const typed = typedPhrase(clause);
  const pairs = splitUnspaced(typed);
  const parts = pairs[0] === typed ? typed.flatMap(partsOf).map((part) => [part]) : pairs;
  return parts.length > 1 ? parts : [];
}

/** The words that are one slip of the finger away, as written: "ready" has the stem of "readis", but is no slip of "redis". */
export function byRespelling(index: IndexReader, clause: Clause): FoundClause | undefined {
  const word = typedPhrase(clause).join(' ').toLowerCase();
  if (!RESPELLABLE.test(word)) return undefined;
  const byStem = Map.groupBy(new Set(slipsOf(word)), (slip) => stemmer(slip));
  const known = knownStems(index.db, [...byStem.keys()].sort()).map((stem) =>
    (byStem.get(stem) ?? []).map((slip) => [slip]),
  );
  const postings = union(
    known.map((slips) =>
      withVeryWords(
        index.db,
        slips,
        readNewestPostings(index.db, anyOf(slips.slice(0, 1)), MOST_SLIPS_CHECKED),
      ),
    ),
  );
  return postings.length > 0
    ? index.found({ ...clauseOf(known.flat()), isExact: true }, postings)
    : undefined;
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
