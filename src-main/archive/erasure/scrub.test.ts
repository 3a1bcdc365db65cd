import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { addChat, testDatabase } from '#testing/database.ts';
import { findTraces } from '../../features/erasure/disk/find.ts';
import { SlackSweeper } from '../../features/erasure/disk/slack.ts';
import { openForReading, openForWriting } from '../../platform/database/database.ts';
import { erase } from './erase.ts';
import { prepareScrubbing, scrub } from './scrub.ts';
import { traces } from './testing/traces.ts';

type Database = ReturnType<typeof testDatabase>;

function seededRandom(seed: number) {
  return (below: number) => (seed = (seed * 48_271) % 2_147_483_647) % below;
}

/** Erases most of many messages in no order, which has SQLite rearrange its pages. Gives the words that went. */
function churn(db: Database) {
  const random = seededRandom(1);
  const words = Array.from({ length: 3000 }, (_, index) => `Qq${index}Zz`);
  addChat(
    db,
    's',
    words.map((word) => `${word} `.repeat(1 + random(random(4) ? 20 : 200))),
  );
  const left = [...words.keys()];
  const gone = Array.from({ length: 2200 }, () => left.splice(random(left.length), 1)[0]!);
  db.transaction(() => gone.forEach((index) => erase(db, { messages: [`s/${index}`] })));
  return new Set(gone.map((index) => words[index]!));
}

/** SQLite's own view of every page, so that this test does not rest on our decryption. */
function survivors(db: Database, words: Set<string>) {
  const pages = db.connection.serialize().toString('latin1');
  return (pages.match(/Qq\d+Zz/g) ?? []).filter((word) => words.has(word));
}

test('old copies of rows, which secure_delete leaves in the slack of pages, are swept away', async () => {
  using db = testDatabase();
  const gone = churn(db);
  const reader = openForReading(db.file, db.key);
  const everything = () => reader.all('SELECT * FROM messages');
  const before = everything();
  const [survivor] = survivors(db, gone);
  expect((await findTraces(db, db.key, survivor!)).found).not.toEqual([]);

  expect(await traces(db, survivor!)).toEqual([]);

  expect(survivors(db, gone)).toEqual([]);
  expect(everything()).toEqual(before);
  expect(reader.value('PRAGMA integrity_check')).toBe('ok');
  reader.close();
}, 60_000);

test('a sweep changes no row under a reader, nor wherever a crash or a full disk cuts its log short', () => {
  using db = testDatabase();
  const gone = churn(db);
  const rowsOf = (from) => from.all('SELECT * FROM messages');
  const before = rowsOf(db);
  db.connection.pragma('wal_checkpoint(TRUNCATE)');
  const reader = openForReading(db.file, db.key);
  reader.connection.exec('BEGIN; SELECT count(*) FROM chats');
  expect(new SlackSweeper(db, db.key).sweep()).toBe(true);
  const [file, log] = [fs.readFileSync(db.file), fs.readFileSync(`${db.file}-wal`)];

  addChat(db, 'meanwhile', ['Hello']);
  expect(rowsOf(reader)).toEqual(before);
  reader.connection.exec('COMMIT');
  expect(rowsOf(reader)).toHaveLength(before.length + 1);
  reader.close();

  const holed = Buffer.from(log).fill(0, 8192, 12_288);
  const cut = [20, 32, 4152, log.length >> 1, log.length - 1].map((length) => log.subarray(0, length));
  for (const left of [...cut, holed, log]) {
    const copy = `${db.file}.copy`;
    fs.writeFileSync(copy, file);
    fs.writeFileSync(`${copy}-wal`, left);
    const reopened = openForWriting(copy, db.key);
    expect(reopened.value('PRAGMA integrity_check')).toBe('ok');
    expect(rowsOf(reopened)).toEqual(before);
    expect(survivors(reopened, gone).length === 0).toBe(left === log);
    reopened.close();
  }
}, 60_000);

test('pages that cannot be opened are left alone, and never taken for clean', async () => {
  using db = testDatabase();
  addChat(db, 's', ['Hello']);
  db.connection.pragma('wal_checkpoint(TRUNCATE)');
  const otherKey = Buffer.alloc(32);
  expect(() => new SlackSweeper(db, otherKey).sweep()).toThrow('cannot be opened');
  await expect(findTraces(db, otherKey, 'Hello')).rejects.toThrow('cannot be opened');
  expect(fs.statSync(`${db.file}-wal`).size).toBe(0);
});

test('scrubbing waits for a reader that can still see the text', async () => {
  using db = testDatabase();
  prepareScrubbing(db, db.key);
  addChat(db, 's', ['Hello', 'quokkamarzipan']);
  const reader = openForReading(db.file, db.key);
  reader.connection.exec('BEGIN; SELECT count(*) FROM messages');
  erase(db, { messages: ['s/1'] });

  let done = false;
  const scrubbed = scrub(db).then(() => (done = true));
  expect((await findTraces(db, db.key, 'quokkamarzipan')).found.join()).toContain('write-ahead log');
  expect(done).toBe(false);

  reader.close();
  await scrubbed;
  expect((await findTraces(db, db.key, 'quokkamarzipan')).found).toEqual([]);
});

test('the search finds text in free pages, in the index alone, and in other files', async () => {
  using db = testDatabase();
  addChat(db, 's', ['Hello', 'quokkamarzipan '.repeat(2000)]);
  db.connection.pragma('secure_delete = OFF');
  db.run("DELETE FROM messages WHERE id = 's/1'");
  db.connection.pragma('wal_checkpoint(TRUNCATE)');
  const stray = path.join(path.dirname(db.file), 'stray.tmp');
  fs.writeFileSync(
    stray,
    Buffer.concat([Buffer.alloc(2 ** 20 - 6), Buffer.from('quokkamarzipan', 'utf16le')]),
  );

  expect(await traces(db, 'quokkamarzipan')).toEqual([
    '1 leftover in the search index',
    expect.stringContaining('pages of the database'),
    stray,
  ]);
});

test('no part of an erased word stays behind as a key of the index', async () => {
  using db = testDatabase();
  const random = seededRandom(2);
  const words = Array.from({ length: 6000 }, () => `qq${random(2 ** 30).toString(36)}`);
  addChat(db, 's', [
    'Hello',
    words.filter((_, at) => at % 4).join(' '),
    words.filter((_, at) => at % 4 === 0).join(' '),
  ]);
  const keys = () =>
    db.column<Buffer>('SELECT term FROM search_index_idx').map((term) => term.subarray(1).toString());
  const strays = () => {
    const terms = db.column<string>('SELECT DISTINCT term FROM search_terms');
    return keys().filter((key) => !terms.some((term) => term.startsWith(key)));
  };
  expect(keys().length).toBeGreaterThan(10);
  db.transaction(() => erase(db, { messages: ['s/1'] }));
  expect(strays()).toEqual([]);
});
