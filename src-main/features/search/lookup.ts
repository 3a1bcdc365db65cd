import {
  isFiller,
  pairClause,
  togetherClause,
  typedPhrase,
  wholeQueryClause,
  wordClauses,
} from './clauses.ts';
import type { FoundClause } from './clauses.ts';
import { byFamily, byLooseParts, byNearParts, byPrefix, byRespelling } from './loose-matches.ts';
import { intersect } from './postings.ts';
import type { Phrase, Query } from './query.ts';
import type { IndexReader } from './reading.ts';
import { titleMatches } from './titles.ts';
import { byExactPhrase, bySigns } from './verbatim.ts';

/** What the index has for a query. */
export interface Lookup {
  clauses: FoundClause[];
  /** The keys of chats, each with the words that its title has. */
  titles: Map<number, FoundClause[]>;
  respelled: string[];
}

/** With more pieces than this, a query is a sentence, and not a few chosen words. */
const FEW_PIECES = 4;
const MOST_PAIRS = 12;
/** A word this common gains nothing from the longer words that start with it. */
const COMMON_POSTINGS = 2_000;

export function lookUp(index: IndexReader, query: Query): Lookup {
  if (query.signs) return { clauses: [bySigns(index, query.signs)], titles: new Map(), respelled: [] };
  const words = index.readWords(wordClauses(query.pieces));
  const unknown = words.filter((word) => !isPresent(word));
  const clauses = [
    ...query.quoted.flatMap((phrase) => quoted(index, query, phrase)),
    ...words.flatMap((word) => loosened(index, query, word)),
    ...(isSentence(query) ? byLooseParts(index, unknown, words) : []),
    ...nearness(index, query, words),
  ];
  const titles = titleMatches(index.db, clauses);
  const matchesNothing = titles.size === 0 && !clauses.some(isPresent);
  const missing = matchesNothing ? clauses.filter(({ role }) => role === 'word') : [];

  const respelled: string[] = [];
  for (const word of query.isTyped ? missing.slice(0, isSentence(query) ? 1 : FEW_PIECES) : []) {
    const near = word.required ? undefined : byRespelling(index, word);
    if (!near) continue;
    clauses[clauses.indexOf(word)] = near;
    respelled.push(typedPhrase(word).join(' '));
  }
  return { clauses, titles, respelled };
}

/** A sentence may misquote a name. Anywhere else, quotes mean that the phrase must be there. */
function quoted(index: IndexReader, query: Query, phrase: Phrase): FoundClause[] {
  const clause = byExactPhrase(index, phrase);
  if (isPresent(clause) || !isSentence(query)) return [clause];
  return index.readWords(wordClauses(phrase.map((word) => [word])));
}

/** A word as it was typed counts most. The longer words that it may stand for count too, or instead. */
function loosened(index: IndexReader, query: Query, word: FoundClause): FoundClause[] {
  if (word.isPartial || word.postings.length > COMMON_POSTINGS) return [word];
  const isUnfinished = query.unfinished && typedPhrase(word).at(-1) === query.pieces.at(-1)?.at(-1);
  const completes = isSentence(query) ? isUnfinished && !isPresent(word) : isUnfinished || !isPresent(word);
  const longer = query.isTyped ? (completes ? completed : byFamily)(index, word) : undefined;

  if (longer && longer.postings.length > word.postings.length) {
    return isPresent(word) ? [halved(word), { ...halved(longer), role: 'bonus' }] : [longer];
  }
  if (isPresent(word)) return [word];
  const parts = isSentence(query) ? undefined : byNearParts(index, word);
  // Even a prefix that no message has may be in a title.
  return [parts && isPresent(parts) ? parts : (longer ?? word)];
}

/** A word that nothing goes on from may be whole already. */
function completed(index: IndexReader, word: FoundClause): FoundClause | undefined {
  const longer = byPrefix(index, word);
  if (!longer || isPresent(longer)) return longer;
  const family = byFamily(index, word);
  return family && isPresent(family) ? family : longer;
}

/** Favours passages where the words stand together as they do in the query. */
function nearness(index: IndexReader, { pieces }: Query, words: readonly FoundClause[]): FoundClause[] {
  const telling = words.filter((word) => isPresent(word) && !isFiller(typedPhrase(word)));
  const pairs = telling.slice(0, MOST_PAIRS).flatMap((first, position) => {
    const second = telling[position + 1];
    return second && mayAdjoin(first, second) ? [pairClause(first, second)] : [];
  });
  const isShortPhrase = Math.max(pieces.length, words.length) > 1 && pieces.length <= FEW_PIECES + 2;
  const mayOccurWhole =
    isShortPhrase && telling.every((word) => intersect(word.postings, telling[0]?.postings ?? []));
  const mayOccurTogether = mayOccurWhole && words.length > 1 && telling.length === words.length;
  return [
    ...pairs,
    ...(mayOccurWhole ? [wholeQueryClause(pieces)] : []),
    ...(mayOccurTogether ? [togetherClause(words)] : []),
  ].map((clause) => index.read(clause));
}

/** Pairs with a path, or of two very common words, cost more to find than they tell. */
function mayAdjoin(first: FoundClause, second: FoundClause): boolean {
  const isPath = typedPhrase(first).length > 2 || typedPhrase(second).length > 2;
  return !isPath && !(first.isPartial && second.isPartial) && intersect(first.postings, second.postings);
}

function halved(clause: FoundClause): FoundClause {
  return { ...clause, weight: clause.weight / 2, importance: clause.importance / 2 };
}

function isPresent({ postings, isPartial = false }: FoundClause): boolean {
  return postings.length > 0 || isPartial;
}

function isSentence({ pieces }: Query): boolean {
  return pieces.length > FEW_PIECES;
}
