import { expect, test } from 'vitest';
import { addChat, addNote, testDatabase } from '#testing/database.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { allNotes } from '../../archive/notes/rows.ts';
import { moveTo } from '../../archive/projects/keeping.ts';
import { ensureProject, setProjectPrivate } from '../../archive/projects/projects.ts';
import { splitByFormat } from '../../archive/replica/first-format.ts';
import { mergeRecords } from '../../archive/replica/merge.ts';
import { allRecords } from '../../archive/replica/read.ts';
import { lineOf, parseRecord } from '../../archive/replica/records.ts';
import { outdatedIn } from '../quoting/outdated.ts';
import { markOutdated, unmarkOutdated } from './outdated.ts';
import { listNotes, searchMemory } from './tools/lists.ts';
import { read } from './tools/read.ts';
import { remember } from './tools/remember.ts';
import { Vantage } from './vantage.ts';

const TURN = ['jobs/0', 'jobs/1'];
const NOW = 'Jobs run on the database queue.';

function workspace() {
  const db = testDatabase();
  const chat = addChat(db, 'jobs', ['All jobs go through Celery.', 'Noted.'], { folder: '/work/shop' });
  return Object.assign(db, { chat });
}
const from = (db, cwd = '/work/shop') => new Vantage(db, { agent: 'codex', cwd }, 'all');
const holdsNow = (db) =>
  Object.fromEntries([...outdatedIn(db)].map(([id, mark]) => [id, mark.holdsNow?.text]));
const send = (source, target) => mergeRecords(target, [...allRecords(source)].map(lineOf).map(parseRecord));

test('search and read show the mark, and what holds now', () => {
  using db = workspace();
  markOutdated(db, TURN, NOW);
  const said = /marked this as outdated on [\d-]+\. What holds now: Jobs run on the database queue\./;
  expect(searchMemory(from(db), { query: 'celery', page: 1 })).toMatch(said);
  expect(read(from(db), { id: 'jobs/0', before: 0, after: 0, page: 1 })).toMatch(said);
});

test('marking again rewords the one note, and undoing names it', () => {
  using db = workspace();
  markOutdated(db, TURN);
  expect(allNotes(db)).toEqual([]);
  markOutdated(db, TURN, 'Jobs use cron.');
  markOutdated(db, ['jobs/1'], NOW);
  markOutdated(db, TURN);
  expect(holdsNow(db)).toEqual({ 'jobs/0': NOW, 'jobs/1': NOW });
  expect(unmarkOutdated(db, ['jobs/0'])).toEqual(allNotes(db).map(({ id }) => id));
  expect(holdsNow(db)).toEqual({});
  expect(() => markOutdated(db, ['missing'])).toThrow('There is no message or note missing.');
});

test('a mark travels, and so do erasing what holds now and undoing it', () => {
  using db = workspace();
  using other = testDatabase();
  markOutdated(db, ['jobs/0'], NOW);
  send(db, other);
  expect(holdsNow(other)).toEqual({ 'jobs/0': NOW });
  erase(other, { notes: allNotes(other).map(({ id }) => id) });
  send(other, db);
  expect(holdsNow(db)).toStrictEqual({ 'jobs/0': undefined });
  unmarkOutdated(db, ['jobs/0']);
  send(db, other);
  expect(outdatedIn(other).size).toBe(0);
});

test('a computer that knows only the first format is sent neither the field nor the note', () => {
  using db = workspace();
  markOutdated(db, TURN, NOW);
  const first = JSON.stringify([...allRecords(db)].map((record) => splitByFormat(db, record).first));
  expect(first).toContain('Celery');
  expect(first).not.toMatch(/outdated_by|database queue/);
});

test('what holds now is as private as what it replaces', () => {
  using db = workspace();
  const project = ensureProject(db, 'Shop');
  setProjectPrivate(db, project, true);
  moveTo(db, 'chats', [db.chat], project);
  markOutdated(db, TURN, NOW);
  expect(from(db, '/work/other').outdated.get('jobs/0')?.holdsNow).toBeNull();
  expect(searchMemory(from(db, '/work/other'), { query: 'queue', page: 1 })).toBe('Nothing found.');
});

test('a memory file that is rewritten loses its mark', () => {
  using db = testDatabase();
  addNote(db, 'note', 'Jobs go through Celery.', { updatedAt: 1 });
  markOutdated(db, ['note']);
  expect(outdatedIn(db).size).toBe(1);
  addNote(db, 'note', NOW, { updatedAt: Date.now() + 1000 });
  expect(outdatedIn(db).size).toBe(0);
});

test('what holds now also becomes private when the chat does later', () => {
  using db = workspace();
  markOutdated(db, TURN, NOW);
  const project = ensureProject(db, 'Shop');
  moveTo(db, 'chats', [db.chat], project);
  setProjectPrivate(db, project, true);
  expect(searchMemory(from(db, '/work/other'), { query: 'queue', page: 1 })).toBe('Nothing found.');
});

test('once what holds now is outdated too, the latest word is given', () => {
  using db = workspace();
  markOutdated(db, TURN, 'Jobs use cron.');
  markOutdated(db, [allNotes(db)[0].id], NOW);
  expect(holdsNow(db)['jobs/0']).toBe(NOW);
});

test('an agent cannot take the mark off its note by saying it again, and the list of notes shows the mark', () => {
  using db = testDatabase();
  const say = () => remember(db, from(db), { text: 'Jobs go through Celery.' });
  say();
  markOutdated(db, [allNotes(db)[0].id]);
  expect(say).toThrow('marked that as outdated');
  expect(listNotes(from(db), { page: 1 })).toMatch(/Celery\.\nThe user marked this as outdated/);
});
