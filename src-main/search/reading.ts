import type { ReadDb } from '../workspace/database.ts';
import { isFiller, typedPhrase } from './clauses.ts';
import type { Clause, FoundClause } from './clauses.ts';
import type { Layout } from './layout.ts';
import { readNewestPostings, readPostings } from './postings.ts';
import type { Postings } from './postings.ts';
import { keyOf } from './row-id.ts';

/** Common words say little and cost much. Past this many postings, they are read only beside rarer ones. */
const POSTINGS_BUDGET = 40_000;
/** Enough postings to tell a common word from one that a few chats were about. */
const SAMPLE = 1_000;
const MOST_WORDS_FOUND = 30;
/** Nobody needs every message that says "the". */
const MOST_FILLER_POSTINGS = 10_000;

/** The inverse document frequency of BM25. */
export function rarity(matching: number, all: number): number {
  return Math.log(1 + (Math.max(0, all - matching) + 0.5) / (matching + 0.5));
}

/** Reads clauses from the index, on one snapshot. */
export class IndexReader {
  readonly db: ReadDb;
  readonly #messageCount: number;

  constructor(db: ReadDb, { messageCount }: Layout) {
    this.db = db;
    this.#messageCount = messageCount;
  }

  read(clause: Clause): FoundClause {
    return this.found(clause, readPostings(this.db, clause.expression));
  }

  found(clause: Clause, postings: Postings, matching = postings.length): FoundClause {
    return { ...clause, postings, importance: clause.weight * rarity(matching, this.#messageCount) };
  }

  /** Reads words rarest first, so that the work is bounded, and returns them in their own order. */
  readWords(words: readonly Clause[], isFiltered: boolean): FoundClause[] {
    const sampled = words.map((word) => this.#sample(word)).sort((a, b) => a.expected - b.expected);
    const results = new Map<Clause, FoundClause>();
    const present: FoundClause[] = [];
    let spent = 0;
    for (const { word, sample, expected } of sampled) {
      if (present.length === MOST_WORDS_FOUND) break;
      let result: FoundClause;
      if (sample.length < SAMPLE) {
        result = this.found(word, sample);
      } else if (isFiller(typedPhrase(word)) && !isFiltered) {
        const newest = readNewestPostings(this.db, word.expression, MOST_FILLER_POSTINGS);
        result = this.found(word, newest, expected);
      } else if (present.length > 0 && spent + expected > POSTINGS_BUDGET) {
        result = this.#readBeside(word, expected, present);
      } else {
        result = this.read(word);
      }
      results.set(word, result);
      spent += result.postings.length;
      if (sample.length > 0) present.push(result);
    }
    return words.flatMap((word) => results.get(word) ?? []);
  }

  #sample(word: Clause) {
    const sample = readPostings(this.db, word.expression, SAMPLE);
    const messagesPassed = Math.max(SAMPLE, keyOf(sample.at(-1) ?? 0));
    const expected = sample.length < SAMPLE ? sample.length : (SAMPLE * this.#messageCount) / messagesPassed;
    return { word, sample, expected };
  }

  #readBeside(word: Clause, expected: number, rarer: readonly FoundClause[]): FoundClause {
    // FTS5 skips through a long list only as fast as the other side of an AND lets it.
    const guides = rarer.filter(
      ({ postings }, index) => index === 0 || (index < 3 && postings.length < 2_000),
    );
    const beside = guides.map(({ expression }) => expression).join(' OR ');
    const postings = readPostings(this.db, `(${word.expression}) AND (${beside})`);
    return { ...this.found(word, postings, expected), isPartial: true };
  }
}
