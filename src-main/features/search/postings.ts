import type { SearchableDb } from '../../archive/words/word-index.ts';
import { numbers } from '../../platform/database/database.ts';
import type { Phrase } from './query.ts';

/** Row ids of the index, ascending. */
export type Postings = number[];

/** Words hold only letters and digits, so between quotes they can never be FTS5 syntax. */
export function quote(phrase: Phrase): string {
  return `"${phrase.join(' ')}"`;
}

export function anyOf(phrases: readonly Phrase[]): string {
  return phrases.map(quote).join(' OR ');
}

export function readPostings({ words }: SearchableDb, expression: string, limit = -1): Postings {
  return numbers(
    words,
    'SELECT rowid AS n FROM search_index WHERE search_index MATCH ? LIMIT ?',
    expression,
    limit,
  );
}

export function readNewestPostings({ words }: SearchableDb, expression: string, limit: number): Postings {
  const sql = 'SELECT rowid AS n FROM search_index WHERE search_index MATCH ? ORDER BY rowid DESC LIMIT ?';
  return numbers(words, sql, expression, limit).reverse();
}

const MOST_PREFIX_OCCURRENCES = 400_000;
const AFTER_ALL_TERMS = '\u{10ffff}';

/** Goes by the list of terms, because MATCH would stem the prefix: `res*` would find all of `re*`. */
export function readPrefixPostings({ words }: SearchableDb, prefix: string): Postings {
  const rowIds = numbers(
    words,
    'SELECT doc AS n FROM search_terms WHERE term >= ? AND term < ? LIMIT ?',
    prefix,
    prefix + AFTER_ALL_TERMS,
    MOST_PREFIX_OCCURRENCES,
  );
  return union([rowIds]);
}

export function union(lists: readonly number[][]): Postings {
  const sorted = new Float64Array(([] as number[]).concat(...lists)).sort();
  const distinct: Postings = [];
  for (const rowId of sorted) if (rowId !== distinct.at(-1)) distinct.push(rowId);
  return distinct;
}

export function intersect(a: Postings, b: Postings): boolean {
  let next = 0;
  return a.some((rowId) => {
    while ((b[next] ?? Infinity) < rowId) next++;
    return b[next] === rowId;
  });
}

/** Those of the stems that the index holds. */
export function knownStems({ words }: SearchableDb, stems: readonly string[]): string[] {
  return words.column<string>(
    'SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM search_terms WHERE term = value)',
    JSON.stringify(stems),
  );
}
