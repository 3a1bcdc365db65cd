import { isDeepStrictEqual } from 'node:util';
import type { SearchFilters } from '#shared/api/search.ts';
import { keyOf, kindOf, rowIdOf, workOf } from '../../archive/words/row-id.ts';
import type { SearchableDb } from '../../archive/words/word-index.ts';
import { AMONG } from '../../platform/database/database.ts';
import { clauseOf } from './clauses.ts';
import type { FoundClause } from './clauses.ts';
import { quote, readPostings, union } from './postings.ts';
import type { Postings } from './postings.ts';
import { phraseOf, plainQuery } from './query.ts';
import type { Query } from './query.ts';
import { commitClause, pullRequestClause, WORK_IN } from './steps.ts';

/** With fewer words, a query is taken for chosen words, for which conversation comes first. */
const FEWEST_WORDS = { plain: 5, withSigns: 3 };
const HASH = /(?<![\w-])[\da-f]{7,64}(?![\w-])/gi;
const PULL_REQUEST = /(?:\b(?:pulls?|merge_requests)\/|(?<!\S)#|\bPR ?#?)(\d{1,9})\b/gi;
const MOST_NAMES = 4;
/** Enough to put what was asked for by name above chats that have all of the words, here and there. */
const DECISIVE = 3;

/**
 * What a query names outright: a commit, a pull request, or a line that was pasted from an error or from code.
 * Nothing in such a line is syntax, so the query is read again.
 */
export function namedWork(db: SearchableDb, query: Query): { query: Query; named: FoundClause[] } {
  const names = (pattern: RegExp) => Array.from(query.prose.matchAll(pattern)).slice(0, MOST_NAMES);
  const pasted = pastedLine(db, query.text);
  const named = [
    ...names(HASH).map(([hash]) => commitClause(db, hash)),
    ...names(PULL_REQUEST).map(([, number]) => pullRequestClause(db, Number(number))),
  ].filter(({ postings }) => postings.length > 0);
  const hasSyntax = query.excluded.length > 0 || !isDeepStrictEqual(query.filters, query.givenFilters);
  if (!pasted || !hasSyntax) return { query, named: [...named, ...(pasted ? [pasted] : [])] };
  const isLiteral = query.pieces.length >= FEWEST_WORDS.withSigns && holdsLiterally(db, pasted, query.text);
  if (!isLiteral) return { query, named };
  return { query: { ...plainQuery(query.text), filters: query.givenFilters }, named: [...named, pasted] };
}

function holdsLiterally(db: SearchableDb, { postings }: FoundClause, text: string): boolean {
  const sql = `SELECT 1 FROM kept_work WHERE message ${AMONG} AND instr(coalesce(error, diff), ?)`;
  return db.value(sql, JSON.stringify(postings.filter(workOf).map(keyOf)), text.trim()) !== undefined;
}

function pastedLine(db: SearchableDb, text: string): FoundClause | undefined {
  const phrase = phraseOf(text);
  const fewest = FEWEST_WORDS[/[^\p{L}\p{N}\s]/u.test(text) ? 'withSigns' : 'plain'];
  if (phrase.length < fewest || !db.value('SELECT 1 FROM kept_work')) return undefined;
  const postings = readPostings(db, quote(phrase));
  return postings.some(workOf) ? { ...clauseOf([phrase]), postings, importance: 1 } : undefined;
}

/** As a clause that outweighs the query's words, and counts in a long run of tools as in a short one. */
export function asDecisive(clause: FoundClause, words: readonly FoundClause[]): FoundClause {
  const importance = DECISIVE * words.reduce((sum, word) => sum + word.importance, 1);
  const postings = union([clause.postings.map((rowId) => rowIdOf(keyOf(rowId), kindOf(rowId), 0))]);
  return { ...clause, role: 'bonus', joins: 'all', required: false, importance, postings };
}

export function inWork(postings: Postings, place: SearchFilters['in']): Postings {
  return place ? postings.filter((rowId) => workOf(rowId) === WORK_IN[place]) : postings;
}
