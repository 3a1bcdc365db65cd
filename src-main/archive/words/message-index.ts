import type { Role } from '#shared/model.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';
import type { CleanMessage } from '../../text/messages/arrival.ts';
import { columnsOf, messageTerms, TERMS_VERSION } from '../../text/words/terms.ts';
import { parseSteps } from '../chats/rows.ts';
import { keyOf, kindOf, rowIdOf } from './row-id.ts';
import type { Kind } from './row-id.ts';
import { replaceOrphanedSeparators } from './separators.ts';

interface IndexRow {
  key: number;
  kind: Kind;
  terms: string;
}

/** Adds stored messages, given by key. */
export function indexMessages(db: WriteDb, messages: ReadonlyMap<number, CleanMessage>): void {
  for (const [key, { role, terms }] of messages) write(db, 'add', { key, kind: role, terms });
}

/** Call it before the rows change: FTS5 removes only the terms that it is shown. */
export function unindexMessages(db: WriteDb, keys: readonly number[]): void {
  remove(db, storedMessages(db, `${AMONG} ORDER BY key`, JSON.stringify(keys)));
}

/** Call it once the note's row is written. */
export function indexNote(db: WriteDb, key: number): void {
  for (const row of storedNote(db, key)) write(db, 'add', row);
}

/** Call it before the note's name or text changes, and before its row is deleted. */
export function unindexNote(db: WriteDb, key: number): void {
  remove(db, storedNote(db, key));
}

/** What a row of the index was made from. */
export function storedTerms(db: ReadDb, rowId: number): string {
  const key = keyOf(rowId);
  const [row] = kindOf(rowId) === 'note' ? storedNote(db, key) : storedMessages(db, '= ?', key);
  return row?.terms ?? '';
}

const indexedVersion = setting('search-terms-version', 0);
const MESSAGES_PER_READ = 2_000;

export function isIndexCurrent(db: WriteDb): boolean {
  return indexedVersion.read(db) === TERMS_VERSION;
}

export function rebuildIndex(db: WriteDb): void {
  db.run("INSERT INTO search_index (search_index) VALUES ('delete-all')");
  for (let first = 0, last = lastKey(db); first <= last; first += MESSAGES_PER_READ) {
    const rows = storedMessages(db, 'BETWEEN ? AND ?', first, first + MESSAGES_PER_READ - 1);
    for (const row of rows) write(db, 'add', row);
  }
  for (const key of db.column<number>('SELECT key FROM notes')) indexNote(db, key);
  indexedVersion.write(db, TERMS_VERSION);
}

/** Taking one message out of the index in place costs about as much as rewriting it for this many that stay. */
const REMOVAL_COST = 250;
const FEWEST_FOR_REWRITE = 100;

/** Either way, no term of the rows is left in any of the index's tables. */
function remove(db: WriteDb, rows: readonly IndexRow[]): void {
  if (rows.length === 0) return;
  const rewrites = rows.length > Math.max(FEWEST_FOR_REWRITE, lastKey(db) / REMOVAL_COST);
  const removeInPlace = (on: 0 | 1) =>
    db.run(`INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', ${on})`);

  if (rewrites) removeInPlace(0);
  for (const row of rows) write(db, 'remove', row);
  if (rewrites) {
    db.run("INSERT INTO search_index (search_index) VALUES ('optimize')");
    removeInPlace(1);
  } else {
    replaceOrphanedSeparators(
      db,
      rows.map(({ terms }) => terms),
    );
  }
}

function lastKey(db: WriteDb): number {
  return db.value<number | null>('SELECT max(key) FROM messages') ?? 0;
}

function write(db: WriteDb, change: 'add' | 'remove', { key, kind, terms }: IndexRow): void {
  db.run(
    'INSERT INTO search_index (search_index, rowid, said, command, edit, read) VALUES (?, ?, ?, ?, ?, ?)',
    change === 'add' ? null : 'delete',
    BigInt(rowIdOf(key, kind, terms.length)),
    ...columnsOf(terms),
  );
}

function storedMessages(db: ReadDb, keyCondition: string, ...values: unknown[]): IndexRow[] {
  const rows = db.all<{ key: number; role: Role; text: string; steps: string | null }>(
    `SELECT key, role, text, steps FROM messages WHERE key ${keyCondition}`,
    ...values,
  );
  return rows.map(({ key, role, text, steps }) => ({
    key,
    kind: role,
    terms: messageTerms({ text, steps: parseSteps(steps) }),
  }));
}

function storedNote(db: ReadDb, key: number): IndexRow[] {
  const texts = db.column<string>("SELECT name || ' ' || text FROM notes WHERE key = ?", key);
  return texts.map((text) => ({ key, kind: 'note', terms: messageTerms({ text }) }));
}
