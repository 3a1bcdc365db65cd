import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Traces } from '#shared/api/erasure.ts';
import { codeOf } from '#shared/errors.ts';
import { count } from '#shared/text.ts';
import { findOccurrences, withEachLineEnding } from '../../../archive/erasure/occurrences.ts';
import { keyOf, kindOf } from '../../../archive/words/row-id.ts';
import type { ReadDb } from '../../../platform/database/database.ts';
import { wordsOf } from '../../../text/words/terms.ts';
import { CONTENT_BYTES, PageCipher } from './page-cipher.ts';
import { filePages, logPages, requireKnownLayout } from './page-files.ts';
import type { Page } from './page-files.ts';

const PAGES_PER_TURN = 1024;

/** Looks everywhere in the workspace's folder, without trusting SQLite to show all that it keeps. */
export async function findTraces(db: ReadDb, key: Uint8Array, text: string): Promise<Traces> {
  const needles = withEachLineEnding(text).flatMap(spellings);
  const database = db.connection.name;
  const cipher = new PageCipher(key);
  requireKnownLayout(database, cipher);
  const traces: Traces = { pages: 0, files: 0, found: [], unreadable: [] };
  const report = (amount: number, noun: string, where: string) => {
    if (amount > 0) traces.found.push(`${count(amount, noun)} ${where}`);
  };

  // A long row runs over several pages and the index shares the beginnings of words: bytes alone would miss both.
  report(findOccurrences(db, text).total, 'place', 'in chats and notes');
  report(strayIndexRows(db, text), 'leftover', 'in the search index');
  for (const [pages, name] of [
    [logPages(database), 'the write-ahead log'],
    [filePages(database), 'the database'],
  ] as const) {
    const { searched, matching } = await searchPages(pages, cipher, needles);
    traces.pages += searched;
    report(matching, 'page', `of ${name}`);
  }

  for (const file of otherFiles(database)) {
    try {
      if (await fileHolds(file, needles)) traces.found.push(file);
      traces.files++;
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') traces.unreadable.push(file);
    }
  }
  return traces;
}

/** As typed, as JSON keeps it, as the index does, and as Chromium would. */
function spellings(text: string): Buffer[] {
  const forms = new Set([text, JSON.stringify(text).slice(1, -1), text.toLowerCase()]);
  return [...[...forms].map((form) => Buffer.from(form)), Buffer.from(text, 'utf16le')];
}

function strayIndexRows(db: ReadDb, text: string): number {
  const rows = db.column<number>('SELECT rowid FROM search_index(?)', `"${wordsOf(text).join(' ')}"`);
  const tableOf = (row: number) => (kindOf(row) === 'note' ? 'notes' : 'messages');
  return rows.filter((row) => !db.value(`SELECT 1 FROM ${tableOf(row)} WHERE key = ?`, keyOf(row))).length;
}

async function searchPages(pages: Iterable<Page>, cipher: PageCipher, needles: Buffer[]) {
  let searched = 0;
  let matching = 0;
  for (const { number, bytes } of pages) {
    cipher.select(bytes, number);
    cipher.toggle(bytes);
    const content = bytes.subarray(0, CONTENT_BYTES);
    if (needles.some((needle) => content.includes(needle))) matching++;
    if (++searched % PAGES_PER_TURN === 0) await nextTurn();
  }
  return { searched, matching };
}

/** Empty files stay closed: one is the host's lock, which closing it again would release. So would the log's index. */
function otherFiles(database: string): string[] {
  const databaseFiles = ['', '-wal', '-shm'].map((ending) => database + ending);
  return fs
    .readdirSync(path.dirname(database), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((file) => !databaseFiles.includes(file) && fs.statSync(file, { throwIfNoEntry: false })?.size);
}

async function fileHolds(file: string, needles: Buffer[]): Promise<boolean> {
  const overlap = Math.max(...needles.map((needle) => needle.length));
  let window = Buffer.alloc(0);
  for await (const chunk of fs.createReadStream(file, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    window = Buffer.concat([window.subarray(-overlap), chunk]);
    if (needles.some((needle) => window.includes(needle))) return true;
  }
  return false;
}
