import { stemmer } from 'stemmer';
import type { ReadDb } from '../../platform/database/database.ts';
import { fold } from '../../text/words/terms.ts';
import { typedPhrase } from './clauses.ts';
import type { FoundClause } from './clauses.ts';
import { createMatcher } from './matcher.ts';

const MOST_CLAUSES = 6;
const ALL_TITLES =
  "SELECT group_concat(key || ' ' || coalesce(chosen_title, agent_title), char(0)) FROM chats";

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
  const roots = rarest.map((clause) => stemmer(typedPhrase(clause)[0] ?? '').replace(/(?<=.)[ie]$/, ''));
  const mayMatch = new RegExp(roots.join('|'), 'i');
  const find = createMatcher(rarest);
  const matches = new Map<number, FoundClause[]>();
  for (const line of db.value<string | null>(ALL_TITLES)?.split('\0') ?? []) {
    if (!mayMatch.test(fold(line))) continue;
    const found = new Set(find(line.slice(line.indexOf(' '))).map(({ of }) => of));
    if (found.size > 0) matches.set(Number.parseInt(line), [...found]);
  }
  return matches;
}
