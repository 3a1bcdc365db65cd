import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { addChat, addNote, scrub, testDatabase } from '#testing/database.ts';
import { rareWord, wordsOnDisk } from '#testing/on-disk.ts';
import { findTraces } from '../../features/erasure/traces.ts';
import { sessionsFor } from '../../features/search/testing/finding.ts';
import { copyToDraft, writeAfresh } from '../../platform/database/afresh.ts';
import { ReadDb } from '../../platform/database/database.ts';
import { draftOf, settleDrafts } from '../../platform/database/drafts.ts';
import { erase } from '../erasure/erase.ts';
import { forget } from '../erasure/forget.ts';
import { everyChat } from '../erasure/testing/chats.ts';
import { traces } from '../erasure/testing/traces.ts';

function seededRandom(seed: number) {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

const ACTIONS = [
  'import',
  'import',
  'note',
  'messages',
  'chat',
  'forget',
  'scrub',
  'restart',
  'crash',
] as const;

test('whatever is imported, erased and restarted, no erased word is in any page, and all others are found', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.integer({ min: 1, max: 400 })), {
    minLength: 8,
    maxLength: 20,
  });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 1e6 }), steps, async (seed, actions) => {
    using db = testDatabase();
    const random = seededRandom(seed);
    const written: string[] = [];
    const some = (sql: string, count: number) =>
      db
        .column<string>(sql)
        .map((id) => [random(), id] as const)
        .sort(([a], [b]) => a - b)
        .slice(0, count)
        .map(([, id]) => id);
    const word = () => written[written.push(rareWord(random)) - 1]!;

    for (const [index, [action, size]] of actions.entries()) {
      if (action === 'import')
        addChat(
          db,
          `s${index}`,
          Array.from({ length: size }, () => `★ ☐ ${word()} `.repeat(1 + (size % 7))),
        );
      if (action === 'note') addNote(db, `n${size % 2}`, word(), { updatedAt: index });
      if (action === 'messages') erase(db, { messages: some('SELECT id FROM messages', size) });
      if (action === 'chat')
        erase(db, { chats: some('SELECT id FROM chats', 1), notes: some('SELECT id FROM notes', 1) });
      if (action === 'forget' && written.length > 0)
        forget(db, written[size % written.length]!.toUpperCase());
      if (action === 'scrub') await scrub(db);
      if (action === 'crash') fs.writeFileSync(draftOf(db.file), '');
      if (action === 'crash') copyToDraft(db.file, db.key);
      if (action === 'restart' || action === 'crash') db.close();
      if (action === 'restart' || action === 'crash') settleDrafts(db.file);
      sessionsFor(db, 'indexed');
    }
    forget(db, word());
    await scrub(db);

    const stored = db.column<string>('SELECT text FROM messages UNION ALL SELECT text FROM notes').join();
    const kept = written.filter((each) => stored.includes(each));
    expect(kept.slice(0, 20).filter((each) => sessionsFor(db, each).length !== 1)).toEqual([]);
    db.close();
    expect(wordsOnDisk(path.dirname(db.file), db.key, written)).toEqual(kept);
  });
  await fc.assert(property, { seed: 14, numRuns: 10 });
});

test('what is changed before, during and after the copying is in the new file, once', async () => {
  using db = testDatabase();
  addChat(db, 'before', ['One', 'Two']);
  let expected;

  await writeAfresh(db, {
    async copy() {
      addChat(db, 'before the snapshot', ['Three']);
      copyToDraft(db.file, db.key);
      addChat(db, 'after it', ['Four']);
      addChat(db, 'before', ['One, reworded']);
      expect(() => db.transaction(() => (addChat(db, 'rolled back', ['Five']), db.run('nonsense')))).toThrow(
        'syntax',
      );
      db.run("UPDATE chats SET pinned = 1 - pinned WHERE session_id = 'before'");
      expected = everyChat(db);
    },
    alone: async (work) => work(),
  });

  expect(everyChat(db)).toEqual(expected);
  expect(expected).toHaveLength(3);
  expect(db.all('PRAGMA foreign_key_check')).toEqual([]);
});

test('with too many changes to repeat, it copies again', async () => {
  using db = testDatabase();
  let copies = 0;
  await writeAfresh(db, {
    async copy() {
      copyToDraft(db.file, db.key);
      if (++copies === 1) db.run("INSERT INTO settings VALUES ('bulk', ?)", 'x'.repeat(33e6));
    },
    alone: async (work) => work(),
  });
  expect([copies, db.value("SELECT length(value) FROM settings WHERE name = 'bulk'")]).toEqual([2, 33e6]);
});

test('a crash in the middle of the exchange leaves the new file, without the old log', () => {
  using db = testDatabase();
  addChat(db, 's', ['Hello', 'Regretted']);
  const oldLog = fs.readFileSync(`${db.file}-wal`);
  erase(db, { messages: ['s/1'] });
  copyToDraft(db.file, db.key);
  db.close();
  fs.renameSync(draftOf(db.file), db.file.replace('.db', '.ready.db'));
  fs.writeFileSync(`${db.file}-wal`, oldLog);

  settleDrafts(db.file);

  expect(db.column('SELECT text FROM messages')).toEqual(['Hello']);
  expect(db.value('PRAGMA integrity_check')).toBe('ok');
});

test.skipIf(process.platform === 'win32')(
  'a program that keeps reading holds nothing up, and harms nothing when it ends',
  async () => {
    using db = testDatabase();
    addChat(db, 's', ['Hello', 'quokkamarzipan']);
    const outsider = new ReadDb(db.file, db.key);
    outsider.connection.exec('BEGIN; SELECT count(*) FROM messages');
    erase(db, { messages: ['s/1'] });

    expect(await traces(db, 'quokkamarzipan')).toEqual([]);
    addChat(db, 'later', ['Still here']);
    outsider.close();

    const next = new ReadDb(db.file, db.key);
    expect(next.column('SELECT text FROM messages')).toEqual(['Hello', 'Still here']);
    next.close();
  },
);

test('before a scrub, the search finds text in free pages, in the index alone, and in other files', async () => {
  using db = testDatabase();
  // The index keeps only what the second word adds to the first, and of that only the stem.
  addChat(db, 's', ['quokkamarzipal', `Running quokkamarzipans ${'and on '.repeat(5000)}`]);
  sessionsFor(db, 'indexed');
  db.run('PRAGMA secure_delete = OFF');
  erase(db, { messages: ['s/1'] });
  db.close();
  const stray = path.join(path.dirname(db.file), 'stray.tmp');
  fs.writeFileSync(
    stray,
    Buffer.concat([Buffer.alloc(2 ** 20 - 6), Buffer.from('quokkamarzipans', 'utf16le')]),
  );

  expect(
    (await findTraces({ file: db.file, key: db.key, text: 'QuokkaMarzipans' })).found.toSorted(),
  ).toEqual([stray, '1 leftover in the search index of words.db', '1 page of afterword.db']);
});

test('pages that cannot be opened are never taken for clean', async () => {
  using db = testDatabase();
  addChat(db, 's', ['Hello']);
  db.close();
  expect(await findTraces({ file: db.file, key: Buffer.alloc(32), text: 'Hello' })).toMatchObject({
    unreadable: [db.file],
  });
});

test('erasing a chat leaves no row that refers to it or its messages', () => {
  using db = testDatabase();
  const chat = addChat(db, 'session', ['DB_PASSWORD=lantern482913', 'Noted']);
  db.run("INSERT INTO steps (message, number, kind, detail) VALUES (2, 0, 'command', 'make')");
  db.run('INSERT INTO rotated_secrets SELECT messages.id, value FROM messages, json_each(secrets)');
  db.run("INSERT INTO recalls VALUES ('another', 1, 0, 0, 'session/1', NULL, 0, 5)");
  addNote(db, 'note', 'Tabs');
  db.run("INSERT INTO recalls VALUES ('session', 1, 0, 0, NULL, 'note', 0, 4)");

  erase(db, { chats: [chat] });

  const tables = db.column<string>(
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY 1",
  );
  expect(tables.filter((table) => db.value(`SELECT 1 FROM ${table}`))).toEqual([
    'chat_deletions',
    'deleted_with',
    'notes',
    'orphaned_secrets',
    'settings',
    'tombstones',
  ]);
});
