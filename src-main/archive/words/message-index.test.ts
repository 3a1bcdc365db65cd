import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addChat, addNote, testDatabase } from '#testing/database.ts';
import { addMessages, addToolRun, sessionsFor } from '../../features/search/testing/finding.ts';
import { searchWriter } from '../../features/search/writer.ts';
import { setting } from '../../platform/database/settings.ts';
import { erase } from '../erasure/erase.ts';

/** Neighbours differ in their last character only, so a page's separator is a whole term. */
const marker = (number) => `märk${String(number).padStart(5, '0')}`;
const folded = (number) => marker(number).replace('ä', 'a');

function withMarkers(chats, each) {
  const db = testDatabase();
  db.run("INSERT INTO search_index (search_index, rank) VALUES ('pgsz', 64)");
  for (let chat = 0; chat < chats; chat++) {
    const texts = Array.from({ length: each }, (_, index) => `common ${marker(chat * each + index)}`);
    addChat(db, `s${chat}`, texts);
  }
  return db;
}

function indexBytes(db) {
  const blobs = db.column('SELECT term FROM search_index_idx UNION ALL SELECT block FROM search_index_data');
  return blobs.map((blob) => blob.toString('latin1')).join('\n');
}

const checkIntegrity = (db) => db.run("INSERT INTO search_index (search_index) VALUES ('integrity-check')");
const hasTerm = (db, term) => db.value('SELECT count(*) FROM search_index(?)', term) === 1;

describe('erasing', () => {
  test('leaves no term in any table of the index, and every other term findable', async () => {
    const rounds = fc.array(fc.uniqueArray(fc.nat(399), { minLength: 20, maxLength: 90 }), {
      minLength: 1,
      maxLength: 3,
    });
    const property = fc.property(fc.constantFrom(1, 10, 20, 80), rounds, (chats, erased) => {
      const each = 400 / chats;
      using db = withMarkers(chats, each);
      for (const numbers of erased) {
        const messages = numbers.map((number) => `s${Math.floor(number / each)}/${number % each}`);
        db.transaction(() => erase(db, { messages }));
      }
      const gone = new Set(erased.flat());
      const bytes = indexBytes(db);
      const all = Array.from({ length: 400 }, (_, number) => number);
      expect([...gone].filter((number) => bytes.includes(folded(number)))).toEqual([]);
      expect(all.filter((number) => hasTerm(db, folded(number)) === gone.has(number))).toEqual([]);
      checkIntegrity(db);
    });
    await fc.assert(property, { seed: 5, numRuns: 12 });
  });

  test('a long chat rewrites the index without its terms, and goes back to removing in place', () => {
    using db = withMarkers(2, 300);
    const chats = db.column("SELECT id FROM chats WHERE session_id = 's0'");
    db.transaction(() => erase(db, { chats }));
    db.transaction(() => erase(db, { messages: ['s1/0'] }));

    expect(indexBytes(db)).not.toMatch(/mark00[012]|mark00300/);
    expect(sessionsFor(db, marker(301))).toEqual(['s1']);
    checkIntegrity(db);
  });

  test('a message that came again under another role leaves nothing either', () => {
    using db = testDatabase();
    addMessages(db, 'a', [{ text: 'lighthouse' }]);
    addMessages(db, 'a', [{ text: 'lighthouse', role: 'assistant' }]);
    expect(sessionsFor(db, 'lighthouse from:agent')).toEqual(['a']);
    db.transaction(() => erase(db, { messages: ['a/0'] }));
    expect(db.column('SELECT term FROM search_terms')).toEqual([]);
  });

  test('empties the index of any text, tool steps and notes included', async () => {
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' }), fc.string());
    using db = testDatabase();
    const property = fc.property(fc.uuid(), text, text, (id, said, detail) => {
      const chats = [addChat(db, id, [said]), addToolRun(db, `${id}-tools`, [{ kind: 'command', detail }])];
      addNote(db, id, said);
      db.transaction(() => erase(db, { chats, notes: [id] }));
      expect(db.column('SELECT term FROM search_terms')).toEqual([]);
    });
    await fc.assert(property, { seed: 5, numRuns: 60 });
    checkIntegrity(db);
  });
});

test('a message that changes is found by its new words only', () => {
  using db = testDatabase();
  addChat(db, 'a', ['lighthouse']);
  expect(sessionsFor(db, 'lighthouse')).toEqual(['a']);
  addChat(db, 'a', ['a much longer text about a windmill']);
  expect([sessionsFor(db, 'lighthouse'), sessionsFor(db, 'windmill')]).toEqual([[], ['a']]);
});

test('an index made by another version of the terms is rebuilt on opening', () => {
  using db = testDatabase();
  addChat(db, 'a', ['lighthouse']);
  addNote(db, 'n', 'windmill');
  db.run("INSERT INTO search_index (search_index) VALUES ('delete-all')");
  db.run("INSERT INTO search_index (rowid, said) VALUES (128, 'outdated')");
  setting('search-terms-version', 0).write(db, -1);

  searchWriter({ db, write: (work) => db.transaction(() => work(db)) });

  expect(['lighthouse', 'windmill', 'outdated'].map((word) => sessionsFor(db, word))).toEqual([
    ['a'],
    ['n'],
    [],
  ]);
});
