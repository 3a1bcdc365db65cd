import { storedMessages } from '../../archive/chats/messages.ts';
import { rowIdOf } from '../../archive/words/row-id.ts';
import type { Kind } from '../../archive/words/row-id.ts';
import { keyOf, kindOf, workOf } from '../../archive/words/row-id.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { IN_WORD } from '../../text/words/terms.ts';
import { termsOf, termsOfWork } from '../../text/words/terms.ts';
import { clauseOf } from './clauses.ts';
import type { FoundClause } from './clauses.ts';
import { readPostings, union } from './postings.ts';
import type { Postings } from './postings.ts';
import type { Phrase } from './query.ts';
import type { IndexReader } from './reading.ts';

// The index holds stems and no punctuation, so what is wanted as written is looked for in the text itself.

const MESSAGES_PER_READ = 500;
const MOST_WITH_SIGNS = 5_000;

/** The very words, in any case and with any accents. */
export function byExactPhrase(index: IndexReader, phrase: Phrase): FoundClause {
  const clause = { ...clauseOf([phrase]), required: true, isExact: true };
  return index.found(clause, withVeryWords(index.db, [phrase], readPostings(index.db, clause.expression)));
}

/** Those of the postings whose text has one of the phrases, and not only its stems. */
export function withVeryWords(db: ReadDb, phrases: readonly Phrase[], postings: Postings): Postings {
  const anyPhrase = phrases.map((phrase) => phrase.join(`[^${IN_WORD}]+`)).join('|');
  const words = new RegExp(`(?<![${IN_WORD}])(?:${anyPhrase})(?![${IN_WORD}])`, 'i');
  const plainlyHolding = new Set<number>();
  // Most messages have the words just as they were typed, and then need no folding.
  for (let start = 0; start < postings.length; start += MESSAGES_PER_READ) {
    const keys = JSON.stringify(postings.slice(start, start + MESSAGES_PER_READ).map(keyOf));
    const rows = db.all<{ key: number; text: string }>(
      `SELECT key, text FROM messages WHERE key ${AMONG}`,
      keys,
    );
    for (const { key, text } of rows) if (words.test(text)) plainlyHolding.add(key);
  }
  return postings.filter(
    (rowId) =>
      (kindOf(rowId) !== 'note' && plainlyHolding.has(keyOf(rowId))) ||
      storedTerms(db, rowId).some((terms) => words.test(terms)),
  );
}

/** What a row of the index was made from, if that is still there. */
function storedTerms(db: ReadDb, rowId: number): string[] {
  const stored =
    kindOf(rowId) === 'note'
      ? db.all<{ text: string }>("SELECT name || ' ' || text AS text FROM notes WHERE key = ?", keyOf(rowId))
      : storedMessages(db, 'WHERE key = ?', keyOf(rowId));
  const work = workOf(rowId);
  return stored.flatMap((wording) => (work ? termsOfWork(wording, work) : termsOf(wording)));
}

/** Text without any word, such as `=>`. */
export function bySigns(index: IndexReader, signs: string): FoundClause {
  return index.found({ ...clauseOf([]), signs }, union([holders(index.db, signs)]));
}

function holders(db: ReadDb, signs: string): number[] {
  const rows = db.all<{ key: number; kind: Kind; characters: number }>(
    `SELECT key, 'note' AS kind, length(text) AS characters FROM notes WHERE instr(text, :signs)
     UNION ALL
     SELECT * FROM (
       SELECT key, role, length(text) FROM messages
       WHERE instr(text, :signs) OR EXISTS (SELECT 1 FROM steps WHERE message = messages.key AND instr(detail, :signs))
       ORDER BY key DESC LIMIT ${MOST_WITH_SIGNS}
     )`,
    { signs },
  );
  return rows.map(({ key, kind, characters }) => rowIdOf(key, kind, characters));
}
