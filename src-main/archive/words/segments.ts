// FTS5 looks each word up in every segment, and an import leaves a long history in a score of them.
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';

/** Merging writes all of the index again, so it waits until this share of the pages is outside the largest segment. */
const MOST_SCATTERED = 1 / 4;
/** About 40 ms of work, for which a new turn may have to wait. */
const PAGES_PER_STEP = 400;

export function isScattered(index: ReadDb): boolean {
  const sql = `SELECT max(pages) < (1 - ${MOST_SCATTERED}) * sum(pages)
    FROM (SELECT count(*) AS pages FROM search_index_idx GROUP BY segid)`;
  return index.value(sql) === 1;
}

/** Takes one step in merging all the segments into one. Says whether there was anything to do. */
export function mergeSegments(index: WriteDb, step: 'first' | 'next'): boolean {
  const changes = () => index.value<number>('SELECT total_changes()') ?? 0;
  const before = changes();
  const pages = step === 'first' ? -PAGES_PER_STEP : PAGES_PER_STEP;
  index.run(`INSERT INTO search_index (search_index, rank) VALUES ('merge', ${pages})`);
  // The command itself counts as one.
  return changes() > before + 1;
}
