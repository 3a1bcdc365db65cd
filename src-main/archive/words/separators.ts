import { stemmer } from 'stemmer';
import type { WriteDb } from '../../platform/database/database.ts';
import { wordsOf } from '../../text/words/terms.ts';

// FTS5 finds a page of a segment by a separator: the start of the page's first term, or all of it. `secure-delete`
// removes the term and keeps the separator. Any bytes from the old separator up to the next term do the same job,
// so we put the start of that term there. Bytes are compared as hex, because a separator may end inside a character.

/** The byte that opens every term of the main index. */
const MAIN_INDEX = '30';

interface Separator {
  segment: number;
  bytes: string;
}

/** Leaves no separator that came from a term which only these removed texts had. */
export function replaceOrphanedSeparators(db: WriteDb, removedTerms: readonly string[]): void {
  const words = new Set(removedTerms.flatMap(wordsOf));
  // SQLite's stemmer works on bytes and leaves long words alone, so it may have kept the word as it was.
  const forms = [...words].flatMap((word) => [stemmer(word), word.toLowerCase()]);
  const removed = forms.map((form) => Buffer.from(form).toString('hex').toUpperCase()).sort();

  db.run("INSERT INTO search_index (search_index) VALUES ('flush')");
  const separators = db.all<Separator>(
    'SELECT segid AS segment, substr(hex(term), 3) AS bytes FROM search_index_idx WHERE length(term) > 1',
  );
  for (const separator of separators) {
    if (!firstFrom(removed, separator.bytes)?.startsWith(separator.bytes)) continue;
    const nextTerm = db.value<string>(
      'SELECT hex(term) FROM search_terms WHERE term >= CAST(unhex(?) AS TEXT) LIMIT 1',
      separator.bytes,
    );
    if (!nextTerm?.startsWith(separator.bytes)) withShadowTables(db, () => replace(db, separator, nextTerm));
  }
}

function replace(db: WriteDb, { segment, bytes }: Separator, nextTerm: string | undefined): void {
  const values = {
    segment,
    old: MAIN_INDEX + bytes,
    new: nextTerm && MAIN_INDEX + distinctStart(nextTerm, bytes),
  };
  const isThis = 'segid = :segment AND term = unhex(:old)';
  // A merge that is under way keeps the separators of pages that it has already taken. Those lead to no term.
  const leadsNowhere =
    !nextTerm ||
    db.value(
      'SELECT 1 FROM search_index_idx WHERE segid = :segment AND term > unhex(:old) AND term <= unhex(:new)',
      values,
    );
  if (leadsNowhere) db.run(`DELETE FROM search_index_idx WHERE ${isThis}`, values);
  else db.run(`UPDATE search_index_idx SET term = unhex(:new) WHERE ${isThis}`, values);
}

/** The shortest start of `term` that differs from `other`. */
function distinctStart(term: string, other: string): string {
  let length = 2;
  while (other.startsWith(term.slice(0, length)) && length < term.length) length += 2;
  return term.slice(0, length);
}

function firstFrom(sorted: readonly string[], least: string): string | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? '') < least) low = middle + 1;
    else high = middle;
  }
  return sorted[low];
}

function withShadowTables(db: WriteDb, work: () => void): void {
  db.connection.unsafeMode(true);
  try {
    work();
  } finally {
    db.connection.unsafeMode(false);
  }
}
