import { stemmer } from 'stemmer';
import type { ReadDb } from '../workspace/database.ts';
import type { FoundClause } from './clauses.ts';
import { createMatcher } from './matcher.ts';

const MOST_CLAUSES = 6;

/**
 * The chats whose given title has some of the clauses. Titles are few and short, so they are read and not indexed,
 * which leaves no second copy to keep in step or to erase. One made from a prompt is found as that prompt.
 */
export function titleMatches(db: ReadDb, clauses: readonly FoundClause[]): Map<number, FoundClause[]> {
  const rarest = clauses
    .filter(({ role }) => role === 'word')
    .sort((a, b) => b.importance - a.importance)
    .slice(0, MOST_CLAUSES);
  if (rarest.length === 0) return new Map();
  // The last letter of a stem may not be the word's: "deploy" has the stem "deploi".
  const likes = rarest.map(({ phrases }) => `%${stemmer(phrases[0]?.[0] ?? '').replace(/(?<=.)[ie]$/, '')}%`);
  const rows = db.all<{ key: number; title: string }>(
    `SELECT key, title FROM (SELECT key, coalesce(chosen_title, agent_title) AS title FROM chats)
     WHERE ${likes.map(() => 'title LIKE ?').join(' OR ')} OR length(title) < octet_length(title)`,
    ...likes,
  );
  const find = createMatcher(rarest);
  const matches = new Map<number, FoundClause[]>();
  for (const { key, title } of rows) {
    const found = new Set(find(title).map(({ of }) => of));
    if (found.size > 0) matches.set(key, [...found]);
  }
  return matches;
}
