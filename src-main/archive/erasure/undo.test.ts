import { afterEach, expect, test, vi } from 'vitest';
import { UNDO_SECONDS } from '#shared/erasure.ts';
import { addNote, testDatabase } from '#testing/database.ts';
import { UndoPeriod } from '../../features/erasure/undo-period.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { hasErasures } from '../arrivals/admit.ts';
import { editField } from '../schema/stamped.ts';
import { lastErasureRevision } from '../tombstones/last-erasure.ts';
import { forget } from './forget.ts';
import { addFork, chatOf, everyChat, indexed, textsOf } from './testing/chats.ts';

const TEXTS = { a: 'The vault opens with quokkamarzipan', b: 'Noted' };
const periodOf = (db: WriteDb) => new UndoPeriod({ db, write: (work) => db.transaction(() => work(db)) });

afterEach(() => void vi.useRealTimers());

test('the text is gone at once, and undo puts back chats, titles, notes and the index', () => {
  using db = testDatabase();
  const parent = addFork(db, 'parent', { ...TEXTS, c: 'Own' });
  const fork = addFork(db, 'fork', TEXTS, { agentTitle: 'Vault' });
  const named = addFork(db, 'named', { a: TEXTS.a });
  editField(db, 'chats', named, 'chosen_title', 'quokkamarzipan');
  editField(db, 'chats', parent, 'pinned', 1);
  addNote(db, 'note', 'quokkamarzipan');
  const before = everyChat(db);
  const period = periodOf(db);

  const deletion = period.begin({ messages: ['a'], chats: [parent], notes: ['note'] });
  expect(JSON.stringify(everyChat(db))).not.toMatch(/quokka|vault|own/i);
  expect(indexed(db, 'quokkamarzipan')).toBe(0);

  period.undo(deletion);
  expect(everyChat(db)).toEqual(before);
  expect(indexed(db, 'quokkamarzipan')).toBe(2);
  expect(hasErasures(db, fork)).toBe(false);
  expect(lastErasureRevision(db)).toBe(0);
});

test('turns and forks that arrive during the undo period are not lost by undoing', () => {
  using db = testDatabase();
  const chat = addFork(db, 'one', TEXTS);
  const period = periodOf(db);
  const deletion = period.begin({ chats: [chat] });
  addFork(db, 'one', { ...TEXTS, c: 'New turn' });
  const fork = addFork(
    db,
    'fork',
    { ...TEXTS, d: 'Forked' },
    { agentTitle: 'Vault', forkedAt: Date.now() + 1 },
  );
  expect(everyChat(db).map(({ id }) => textsOf(db, id))).toEqual([['Forked']]);

  period.undo(deletion);
  expect(textsOf(db, chat)).toEqual([TEXTS.a, TEXTS.b, 'New turn']);
  expect(textsOf(db, fork)).toEqual([TEXTS.a, TEXTS.b, 'Forked']);
  expect(chatOf(db, fork).title).toBe('Vault');
});

test('the deletion becomes final when the time is up', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  using db = testDatabase();
  addFork(db, 'one', TEXTS);
  const period = periodOf(db);
  const deletion = period.begin({ messages: ['b'] });
  vi.advanceTimersByTime(UNDO_SECONDS * 1000);
  expect(db.column('SELECT id FROM tombstones WHERE revision NOT NULL')).toEqual([]);
  vi.runAllTimers();
  expect(db.column('SELECT id FROM tombstones WHERE revision NOT NULL')).toEqual(['b']);
  expect(() => period.undo(deletion)).toThrow('too late');
});

test('undo cannot bring back a text that was removed everywhere meanwhile', () => {
  using db = testDatabase();
  addFork(db, 'one', TEXTS);
  const period = periodOf(db);
  const deletion = period.begin({ messages: ['a'] });
  forget(db, 'quokkamarzipan');
  expect(() => period.undo(deletion)).toThrow('too late');
  period.finish();
});
