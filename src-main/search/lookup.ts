import type { ReadDb } from '../workspace/database.ts';
import { clauseOf, FEW_PIECES, nearnessClauses, wordClauses } from './clauses.ts';
import type { Clause, FoundClause } from './clauses.ts';
import type { Layout } from './layout.ts';
import { byParts, byPrefix, byRespelling, byStemOfOtherScript } from './loose-matches.ts';
import { readPostings } from './postings.ts';
import type { Postings } from './postings.ts';
import type { Query } from './query.ts';
import { keyOf } from './row-id.ts';
import { titleMatches } from './titles.ts';

/** What the index has for a query. */
export interface Lookup {
  clauses: FoundClause[];
  /** The keys of chats, each with the words that its title has. */
  titles: Map<number, FoundClause[]>;
  respelled: string[];
}

/** Common words say little and cost much. Past this many postings, the rest of them are left out. */
const POSTINGS_BUDGET = 150_000;
/** Enough postings to tell how common a word is. */
const SAMPLE = 200;
const MOST_WORDS_RANKED = 30;
const PREFIX_WEIGHT = 0.4;

export function rarity(matching: number, all: number): number {
  return Math.log(1 + (Math.max(0, all - matching) + 0.5) / (matching + 0.5));
}

/** `forgiving` is for what a person types: it completes and respells words. */
export function lookUp(db: ReadDb, layout: Layout, query: Query, forgiving: boolean): Lookup {
  const found = (clause: Clause, postings = readPostings(db, clause.expression)): FoundClause => ({
    ...clause,
    postings,
    importance: clause.weight * rarity(postings.length, layout.messageCount),
  });
  const isSentence = query.pieces.length > FEW_PIECES;
  const asked = wordClauses(query.pieces);
  const read = readRarestFirst(db, layout, asked);
  const words = asked.flatMap((clause) => (read.has(clause) ? [found(clause, read.get(clause))] : []));
  const present = words.filter(({ postings }) => postings.length > 0);
  const bonuses = nearnessClauses(query, present).map((clause) => found(clause));

  const last = words.at(-1);
  const isUnfinished = (word: Clause) =>
    query.unfinished && word === last && word.phrases[0]?.at(-1) === query.pieces.at(-1)?.at(-1);
  const loosened = words.flatMap((word): FoundClause[] => {
    const isPresent = word.postings.length > 0;
    const completes =
      forgiving && (isSentence ? isUnfinished(word) && !isPresent : isUnfinished(word) || !isPresent);
    const longer = (completes ? byPrefix(db, word, isPresent) : undefined) ?? byStemOfOtherScript(db, word);
    if (isPresent) {
      return longer
        ? [word, found({ ...longer, role: 'bonus', weight: PREFIX_WEIGHT }, longer.postings)]
        : [word];
    }
    if (longer?.postings.length) return [found(longer, longer.postings)];
    const parts = byParts(word, isSentence).map((part) => found(part));
    return parts.some(({ postings }) => postings.length > 0) ? parts : [{ ...word, prefix: longer?.prefix }];
  });

  // A sentence may misquote a name. Anywhere else, quotes mean that the phrase must be there.
  const quoted = query.quoted.flatMap((phrase) => {
    const clause = found({ ...clauseOf([phrase]), required: true });
    const isMisquoted = isSentence && clause.postings.length === 0;
    return isMisquoted ? wordClauses(phrase.map((word) => [word])).map((word) => found(word)) : [clause];
  });

  const clauses = [...quoted, ...loosened, ...bonuses];
  const titles = titleMatches(db, clauses);
  const inTitles = new Set([...titles.values()].flat());
  const isMissing = (clause: FoundClause) => clause.postings.length === 0 && !inTitles.has(clause);
  const respelled: string[] = [];
  if (forgiving && (!isSentence || clauses.every(isMissing))) {
    for (const word of loosened
      .filter((clause) => clause.role === 'word' && isMissing(clause))
      .slice(0, FEW_PIECES)) {
      const near = byRespelling(db, word);
      if (!near) continue;
      clauses[clauses.indexOf(word)] = found(near);
      respelled.push(word.phrases[0]?.join(' ') ?? '');
    }
  }
  return { clauses, titles, respelled };
}

function readRarestFirst(db: ReadDb, layout: Layout, clauses: readonly Clause[]): Map<Clause, Postings> {
  const sampled = clauses.map((clause) => {
    const sample = readPostings(db, clause.expression, SAMPLE);
    const span = keyOf(sample.at(-1) ?? 0) - keyOf(sample[0] ?? 0) + 1;
    const expected = sample.length < SAMPLE ? sample.length : (SAMPLE * layout.messageCount) / span;
    return { clause, sample, expected };
  });
  const read = new Map<Clause, Postings>();
  let spent = 0;
  let ranked = 0;
  for (const { clause, sample } of sampled.sort((a, b) => a.expected - b.expected)) {
    if (ranked === MOST_WORDS_RANKED || (ranked > 1 && spent > POSTINGS_BUDGET)) break;
    const postings = sample.length < SAMPLE ? sample : readPostings(db, clause.expression);
    read.set(clause, postings);
    spent += postings.length;
    if (postings.length > 0) ranked++;
  }
  return read;
}
