import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { dayOf } from '#shared/days.ts';
import { testDatabase } from '#testing/database.ts';
import { editChat } from '../../archive/chats/edits.ts';
import { findChat } from '../../archive/chats/rows.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { keepFor, privacyOf } from '../../archive/projects/keeping.ts';
import { projectForChat } from '../../archive/projects/placement.ts';
import { ensureProject } from '../../archive/projects/projects.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import { chatsNear } from '../handoff/nearby.ts';
import { busiestFolders } from '../projects/overview.ts';
import { addMessages, sessionsFor } from '../search/testing/finding.ts';
import { countChats, facets } from './counts.ts';
import { hideUnattended } from './filters.ts';
import { conversationsAmong, foldedWith, idsOf } from './folding.ts';
import { listAll, listPage } from './lists.ts';
import { activityByDay, recentWork, yearTotals } from './overview.ts';
import { chatWriter } from './writer.ts';

const morning = new Date().setHours(0, 1, 0, 0);
const id = (session) => chatIdOf('codex', session);
const everything = { offset: 0, limit: 100 };

/** Each letter is a message, the same in every session that has it, and later than the letters before it. */
function addSession(db, name, letters, parent = '', facts = {}) {
  const messages = [...letters].map((letter) => ({
    id: letter,
    text: `word${letter} was said`,
    at: morning + letter.codePointAt(0),
  }));
  addMessages(db, name, messages, { agentTitle: name, parentId: parent ? id(parent) : undefined, ...facts });
}

const rows = (db, filter = {}) =>
  listPage(db, filter, everything).chats.map(({ sessionId, forks }) =>
    [sessionId, ...forks.map(({ title }) => title)].join(' > '),
  );

const handlersOf = (db) => chatWriter({ db, write: (change) => db.transaction(change) }).handlers;
const mark = (db, session, mark, on = true) =>
  handlersOf(db)['chats.mark']({ chats: [id(session)], mark, on, alone: false }) as { changed: string[] };
const move = (db, session, project) => void handlersOf(db)['chats.move']({ chats: [id(session)], project });

test('continuations are one row in every list and count, in whatever order they arrive', () => {
  const sessions = [
    ['first', 'ab'],
    ['second', 'abcd', 'first'],
    ['third', 'abcdef', 'second'],
  ];
  for (const order of [sessions, sessions.toReversed()]) {
    using db = testDatabase();
    for (const [name, letters, parent] of order)
      addSession(db, name, letters, parent, { folder: '/dev/app' });

    expect(rows(db)).toEqual(['third']);
    expect(facets(db)).toMatchObject({ all: 1, withoutProject: 1, sources: [{ chats: 1 }] });
    expect(yearTotals(db, {})).toEqual({ chats: 1, messages: 6 });
    expect(activityByDay(db, {})).toEqual({ [dayOf(new Date(morning))]: 1 });
    expect(recentWork(db, {})).toMatchObject([{ chats: [{ sessionId: 'third' }] }]);
    expect(chatsNear(db, { folder: '/dev/app', query: '', limit: 9 })).toMatchObject([
      { sessionId: 'third' },
    ]);
    expect(listAll(db, { ...everything, folded: true })).toHaveLength(1);
    expect(listAll(db, { ...everything, folded: false })).toHaveLength(3);
  }
});

test('a resumed file is folded though it names no parent, or a deleted one, and parents in a circle do no harm', () => {
  using db = testDatabase();
  addSession(db, 'first', 'ab');
  addSession(db, 'resumed', 'abcd');
  addSession(db, 'last', 'abcdef', 'resumed');
  db.transaction(() => erase(db, { chats: [id('resumed')] }));
  addSession(db, 'hen', 'x', 'egg');
  addSession(db, 'egg', 'y', 'hen');
  expect(rows(db)).toEqual(['egg', 'hen', 'last']);
});

test('a chat that goes on after it was continued is the row again, and the other way is a fork under it', () => {
  using db = testDatabase();
  addSession(db, 'first', 'ab');
  addSession(db, 'one way', 'abc', 'first');
  addSession(db, 'other way', 'abd', 'first');
  expect(rows(db)).toEqual(['other way > one way']);

  addSession(db, 'first', 'abe');
  addSession(db, 'unrelated', 'f');
  expect(rows(db)).toEqual(['unrelated', 'first > other way > one way']);
  addSession(db, 'one way', 'abcg', 'first');
  expect(rows(db)).toEqual(['first > one way > other way', 'unrelated']);
});

test('a fork has its own row in any list that lacks its parent, and once it is set apart', () => {
  using db = testDatabase();
  addSession(db, 'parent', 'abd', undefined, { folder: '/dev/app' });
  addSession(db, 'fork', 'abc', 'parent', { folder: '/dev/other' });
  expect([rows(db), rows(db, { folder: '/dev/other' })]).toEqual([['parent > fork'], ['fork']]);
  expect(facets(db)).toMatchObject({ all: 2, withoutProject: 2, sources: [{ chats: 2 }] });

  move(db, 'fork', 'Halyard');
  expect(rows(db)).toEqual(['parent', 'fork']);
  expect(facets(db)).toMatchObject({ all: 2, withoutProject: 1, projects: [{ chats: 1 }] });
  move(db, 'fork', null);
  mark(db, 'fork', 'pinned');
  expect(rows(db)).toEqual(['fork', 'parent']);
  mark(db, 'fork', 'archived');
  expect([rows(db), rows(db, { shelf: 'archived' })]).toEqual([['parent'], ['fork']]);
});

test('moving a row does not make a private fork of it public', () => {
  using db = testDatabase();
  addSession(db, 'parent', 'abd');
  addSession(db, 'fork', 'abc', 'parent');
  const secret = ensureProject(db, 'Secret');
  db.run('UPDATE projects SET private = 1');
  keepFor(db, 'chats', id('fork'), [secret]);
  expect(rows(db)).toEqual(['parent', 'fork']);
  expect(foldedWith(db, [findChat(db, id('parent')).key]).forks).toEqual([]);
});

test('moving a chat to a private project leaves no earlier session in the open', () => {
  using db = testDatabase();
  addSession(db, 'first', 'ab');
  addSession(db, 'second', 'abc', 'first');
  const secret = ensureProject(db, 'Secret');
  db.run('UPDATE projects SET private = 1');
  move(db, 'second', 'Secret');
  expect(privacyOf(db, 'chats', [id('first')])).toEqual([secret]);
});

test("a fork with its parent's title is known by the first prompt of its own", () => {
  using db = testDatabase();
  addSession(db, 'parent', 'abe');
  addSession(db, 'fork', 'abcd', 'parent', { agentTitle: 'parent' });
  expect(rows(db)).toEqual(['parent > wordc was said']);
});

test('a folder keeps a conversation that went on in another', () => {
  using db = testDatabase();
  addSession(db, 'here', 'ab', undefined, { folder: '/dev/app' });
  addSession(db, 'there', 'abc', 'here', { folder: '/laptop/app' });
  const folder = '/dev/app';
  expect(rows(db, { folder, projectId: null })).toEqual(['there']);
  expect(listAll(db, { ...everything, folder, folded: true })).toMatchObject([{ sessionId: 'there' }]);
  expect(listAll(db, { ...everything, folder, folded: false })).toMatchObject([{ sessionId: 'here' }]);
  expect(busiestFolders(db, 9).map(({ chats }) => chats)).toEqual([1, 1]);
});

test('a project keeps a conversation that went on in another, until its row is moved', () => {
  using db = testDatabase();
  const [app, library] = ['App', 'Library'].map((name) => ({ projectId: ensureProject(db, name) }));
  addSession(db, 'first', 'ab', undefined, app);
  addSession(db, 'second', 'abc', 'first', app);
  addSession(db, 'third', 'abcd', 'second', library);
  const counts = () => Object.fromEntries(facets(db).projects.map(({ name, chats }) => [name, chats]));
  expect([rows(db, app), rows(db, library)]).toEqual([['third'], ['third']]);
  expect(counts()).toEqual({ App: 1, Library: 1 });

  mark(db, 'third', 'archived');
  expect([rows(db, app), counts()]).toEqual([[], { App: 0, Library: 0 }]);
  mark(db, 'third', 'archived', false);
  move(db, 'third', 'Library');
  expect([rows(db, app), counts()]).toEqual([[], { App: 0, Library: 1 }]);
});

test('a pin stays with its own way when the other is used next', () => {
  using db = testDatabase();
  addSession(db, 'first', 'ab');
  addSession(db, 'one way', 'abc', 'first');
  addSession(db, 'other way', 'abd', 'first');
  mark(db, 'other way', 'pinned');
  addSession(db, 'one way', 'abce', 'first');
  expect(rows(db, { shelf: 'pinned' })).toEqual(['other way']);
});

test('a name given here beats one that a later session has from its agent', () => {
  using db = testDatabase();
  addSession(db, 'first', 'ab');
  addSession(db, 'second', 'abc', 'first', { titleOrigin: 'user' });
  editChat(db, id('first'), 'chosen_title', 'Retries');
  expect(listPage(db, {}, everything).chats).toMatchObject([{ title: 'Retries' }]);
});

test('whatever was done to the rows, each chat can be reached, the counts are those of the lists, and archiving can be undone', () => {
  const step = fc.record({
    act: fc.constantFrom('continue', 'continue', 'fork', 'grow', 'pinned', 'archived', 'move', 'delete'),
    pick: fc.nat(9),
    on: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { maxLength: 14, size: 'max' }), (steps) => {
    using db = testDatabase();
    const sessions = new Map([['s', 'AB']]);
    addSession(db, 's', 'AB');
    const all = () => listAll(db, { ...everything, folded: false });
    for (const [index, { act, pick, on }] of steps.entries()) {
      const [name, held] = [...sessions][pick % sessions.size] ?? [];
      if (!name) break;
      const letter = String.fromCodePoint(97 + index);
      if (act === 'continue' || act === 'fork' || act === 'grow') {
        const next = act === 'grow' ? name : letter;
        sessions.set(next, (act === 'fork' ? held.slice(0, -1) : held) + letter);
        addSession(db, next, sessions.get(next), act === 'grow' ? '' : name);
      } else if (act === 'move') move(db, name, on ? 'Halyard' : null);
      else if (act === 'delete') {
        db.transaction(() => erase(db, { chats: [id(name)] }));
        sessions.delete(name);
      } else mark(db, name, act, on);
    }

    const listed = [{}, { shelf: 'archived' } as const].flatMap(
      (shelf) => listPage(db, shelf, everything).chats,
    );
    const reached = listed.flatMap((row) => {
      const { key } = findChat(db, row.id);
      const { earlier, forks } = foldedWith(db, [key]);
      expect(conversationsAmong(db, forks)).toHaveLength(row.forkCount);
      return idsOf(db, [key, ...earlier, ...forks]);
    });
    expect(reached.sort()).toEqual(
      all()
        .map((chat) => chat.id)
        .sort(),
    );
    const counts = facets(db);
    for (const { id: projectId, chats } of [...counts.projects, { id: null, chats: counts.withoutProject }])
      expect(listPage(db, { projectId }, everything).withForks).toBe(chats);
    expect(counts.withoutProject + (counts.projects[0]?.chats ?? 0)).toBeGreaterThanOrEqual(counts.all);
    expect(listPage(db, {}, everything).withForks).toBe(counts.all);

    const before = all();
    for (const { sessionId, archived } of listed) {
      const { changed } = mark(db, sessionId, 'archived', !archived);
      void handlersOf(db)['chats.mark']({ chats: changed, mark: 'archived', on: archived, alone: true });
      expect(all()).toEqual(before);
    }
  });
  return fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a pin, a name and a project last when the chat goes on, and unpinning the row unpins it all', () => {
  using db = testDatabase();
  const projectId = ensureProject(db, 'Halyard');
  addSession(db, 'first', 'ab', undefined, { projectId, folder: '/dev/app' });
  mark(db, 'first', 'pinned');
  editChat(db, id('first'), 'chosen_title', 'Retries');
  addSession(db, 'second', 'abc', 'first');
  addSession(db, 'unrelated', 'z');

  expect(projectForChat(db, { folder: '/dev/app', parentId: id('first') }, null)).toBe(projectId);
  expect(listPage(db, {}, everything).chats[0]).toMatchObject({
    sessionId: 'second',
    title: 'Retries',
    pinned: true,
  });
  expect(rows(db, { shelf: 'pinned' })).toEqual(['second']);
  mark(db, 'second', 'pinned', false);
  expect([rows(db), facets(db).pinned]).toEqual([['unrelated', 'second'], 0]);
});

test('archiving a row takes its forks along, and going on with it brings it back', () => {
  using db = testDatabase();
  addSession(db, 'parent', 'abd');
  addSession(db, 'fork', 'abc', 'parent');
  mark(db, 'parent', 'archived');
  expect([rows(db), rows(db, { shelf: 'archived' })]).toEqual([[], ['parent > fork']]);

  addSession(db, 'later', 'abde', 'parent');
  expect([rows(db), rows(db, { shelf: 'archived' })]).toEqual([['later'], ['fork']]);
});

test('hiding unattended runs keeps a chat that a script carried on', () => {
  using db = testDatabase();
  addSession(db, 'by hand', 'ab');
  addSession(db, 'by script', 'abc', 'by hand', { unattended: true });
  addSession(db, 'nightly', 'z', undefined, { unattended: true });
  hideUnattended.write(db, true);
  expect([rows(db), countChats(db, {})]).toEqual([['by script'], 1]);
});

test('a row stands for its sessions and its forks, and a fork only for itself', () => {
  using db = testDatabase();
  addSession(db, 'first', 'ab');
  addSession(db, 'fork', 'abc', 'first');
  addSession(db, 'latest', 'abd', 'first');
  const [first, fork, latest] = ['first', 'fork', 'latest'].map((name) => findChat(db, id(name)).key);
  expect(foldedWith(db, [latest])).toEqual({ earlier: [first], later: [], forks: [fork] });
  expect(foldedWith(db, [first])).toEqual({ earlier: [], later: [latest], forks: [fork] });
  expect(foldedWith(db, [fork])).toEqual({ earlier: [], later: [], forks: [] });
});

test('a search hit leads to the latest session that has it, and to a fork only for what is its own', () => {
  using db = testDatabase();
  addSession(db, 'first', 'abc');
  addSession(db, 'fork', 'ad', 'first');
  // As after a compaction, it lacks one of the earlier messages.
  addSession(db, 'latest', 'acefghijk', 'first');
  expect(['worda', 'wordb', 'wordc', 'wordd'].map((word) => sessionsFor(db, word))).toEqual([
    ['latest'],
    ['first'],
    ['latest'],
    ['fork'],
  ]);
  expect(sessionsFor(db, 'agent:codex')).toEqual(['latest', 'fork']);
});

test("a row's counts of commits and files follow the chat as it grows", () => {
  using db = testDatabase();
  const edit = (detail) => ({ kind: 'edit', detail });
  const commit = { kind: 'command', detail: 'git commit', commits: [{ hash: 'abc1234', subject: 'Mend' }] };
  const runs = [
    [edit('a.ts'), edit('a.ts')],
    [edit('b.ts'), commit],
  ].map((steps) => ({ role: 'tools', text: 'Used tools', steps }));
  const outcome = () => listPage(db, {}, everything).chats[0].outcome;
  addMessages(db, 'a', runs.slice(0, 1));
  expect(outcome()).toEqual({ commits: 0, files: 1 });
  addMessages(db, 'a', runs);
  expect(outcome()).toEqual({ commits: 1, files: 2 });
});
