import { expect, test } from 'vitest';
import { DAY_MS, dayOf, lastYear } from '#shared/days.ts';
import { addChat, testDatabase } from '#testing/database.ts';
import { findChat } from '../../archive/chats/rows.ts';
import { ensureProject } from '../../archive/projects/projects.ts';
import { editField } from '../../archive/schema/stamped.ts';
import { addMessages } from '../search/testing/finding.ts';
import { countChats, facets } from './counts.ts';
import { hideUnattended } from './filters.ts';
import { findInChat } from './find.ts';
import { listIds } from './lists.ts';
import { activityByDay, recentWork, yearTotals } from './overview.ts';
import { messagesByKey, openChat } from './reading.ts';

const noon = new Date().setHours(12, 0, 0, 0);
const listed = (db, filter = {}) => listIds(db, filter, { offset: 0, limit: 100 });

test('a list has pinned chats first, then the newest, and no archived ones', () => {
  using db = testDatabase();
  const [oldest, archived, older, newest] = [4, 3, 2, 1].map((days) =>
    addChat(db, `s${days}`, ['Hi'], { at: noon - days * DAY_MS }),
  );
  editField(db, 'chats', oldest, 'pinned', 1);
  editField(db, 'chats', archived, 'archived', 1);

  expect(listed(db)).toEqual([oldest, newest, older]);
  expect(listIds(db, {}, { offset: 1, limit: 1 })).toEqual([newest]);
  expect(listed(db, { shelf: 'pinned' })).toEqual([oldest]);
  expect(listed(db, { shelf: 'archived' })).toEqual([archived]);
});

test('each count in the sidebar is the length of the list that it leads to', () => {
  using db = testDatabase();
  const [kept, removed] = ['Halyard', 'Gone'].map((name) => ensureProject(db, name));
  addChat(db, 'a', ['Hi'], { projectId: kept });
  addChat(db, 'b', ['Hi'], { projectId: kept, source: 'codex', unattended: true });
  addChat(db, 'c', ['Hi'], { projectId: removed, source: 'codex' });
  addChat(db, 'd', ['Hi']);
  editField(db, 'projects', removed, 'removed', 1);

  for (const hides of [false, true]) {
    hideUnattended.write(db, hides);
    const { all, withoutProject, projects, sources } = facets(db);
    expect([all, countChats(db, {})]).toEqual(hides ? [3, 3] : [4, 4]);
    expect([withoutProject, countChats(db, { projectId: null })]).toEqual([2, 2]);
    expect(projects).toMatchObject([{ name: 'Halyard', chats: countChats(db, { projectId: kept }) }]);
    expect(sources).toEqual(
      ['claude-code', 'codex'].map((source) => ({ source, chats: countChats(db, { source }) })),
    );
  }
});

test('a chat that runs past midnight is in the calendar, and in the list, on both days', () => {
  using db = testDatabase();
  const midnight = new Date(noon).setHours(0);
  const late = addChat(db, 'late', ['Before', 'After'], { at: midnight - 1 });
  const today = addChat(db, 'today', ['Hi', 'Hello'], { at: noon });
  const [first, second] = [midnight - 1, midnight].map((at) => dayOf(new Date(at)));

  expect(activityByDay(db, {})).toEqual({ [first]: 1, [second]: 2 });
  expect(listed(db, { day: first })).toEqual([late]);
  expect(listed(db, { day: second })).toEqual([today, late]);
});

test('a chat that is taken up again counts on each day with a message, and on no other', () => {
  using db = testDatabase();
  const times = [6, 3, 0].map((days) => noon - days * DAY_MS);
  const chat = addMessages(
    db,
    'long',
    times.map((at) => ({ at, text: 'Go on' })),
  );
  const days = times.map((at) => dayOf(new Date(at)));

  expect(activityByDay(db, {})).toEqual(Object.fromEntries(days.map((day) => [day, 1])));
  expect(yearTotals(db, {})).toEqual({ chats: 1, messages: 3 });
  expect(listed(db, { day: days[1] })).toEqual([chat]);
  expect(listed(db, { day: dayOf(new Date(noon - DAY_MS)) })).toEqual([]);
});

test('the calendar leaves out the days of a chat that lie before its year', () => {
  using db = testDatabase();
  addMessages(
    db,
    'old',
    [noon - 500 * DAY_MS, noon].map((at) => ({ at, text: 'Go on' })),
  );
  expect(activityByDay(db, {})).toEqual({ [dayOf(new Date(noon))]: 1 });
});

test('the figures count the same days as the calendar draws', () => {
  using db = testDatabase();
  const [firstDay] = lastYear(dayOf(new Date(noon)));
  const saying = (...times) => times.map((at) => ({ at, text: 'Go on' }));
  addMessages(db, 'before', saying(+firstDay - 1));
  addMessages(db, 'across', saying(+firstDay - 90 * DAY_MS, +firstDay - 1, +firstDay, noon));
  addMessages(db, 'wrong clock', saying(noon + 2 * DAY_MS));

  expect(firstDay.getDay()).toBe(1);
  // The chat from a wrong clock is listed under the day that it arrived.
  expect(yearTotals(db, {})).toEqual({ chats: 2, messages: 2 });
  expect(activityByDay(db, {})).toEqual({ [dayOf(firstDay)]: 1, [dayOf(new Date(noon))]: 2 });
});

test('a message that two chats share is counted once', () => {
  using db = testDatabase();
  const [parent, fork] = ['parent', 'fork'].map(
    (id) => findChat(db, addChat(db, id, ['Hi'], { at: noon })).key,
  );
  db.run(
    'UPDATE entries SET message = (SELECT message FROM entries WHERE chat = ?) WHERE chat = ?',
    parent,
    fork,
  );
  expect(yearTotals(db, {})).toEqual({ chats: 1, messages: 1 });
});

test('recent work is grouped by project, and by folder where there is none', () => {
  using db = testDatabase();
  addChat(db, 'a', ['Old'], {
    at: noon - DAY_MS,
    folder: '/work/api',
    projectId: ensureProject(db, 'Halyard'),
  });
  addChat(db, 'b', ['New'], { at: noon, folder: 'C:\\work\\tide\\' });

  expect(recentWork(db, {}).map(({ name, chats }) => [name, chats[0].title])).toEqual([
    ['tide/', 'New'],
    ['Halyard', 'Old'],
  ]);
});

test('recent work keeps apart a project and folders of the same name', () => {
  using db = testDatabase();
  const projectId = ensureProject(db, 'halyard');
  addChat(db, 'a', ['Linked'], { at: noon, folder: '/kim/halyard', projectId });
  addChat(db, 'b', ['Loose'], { at: noon - DAY_MS, folder: '/dev/halyard' });
  addChat(db, 'c', ['Other'], { at: noon - 2 * DAY_MS, folder: '/tmp/halyard' });

  expect(recentWork(db, {})).toMatchObject([
    { projectId, folder: null, chats: [{ title: 'Linked' }] },
    { projectId: null, folder: '/dev/halyard', chats: [{ title: 'Loose' }] },
    { projectId: null, folder: '/tmp/halyard', chats: [{ title: 'Other' }] },
  ]);
});

test("opening a chat lays it out, finds a message and names its relatives, and gives no other chat's text", () => {
  using db = testDatabase();
  const parent = addChat(db, 'parent', ['One', 'Two', 'Three']);
  const fork = addChat(db, 'fork', ['Four'], { parentId: parent });
  const [parentKey, forkKey] = [parent, fork].map((id) => findChat(db, id).key);

  const { layout, messageKey, relatives } = openChat(db, parentKey, 'parent/1');
  expect(layout.roles).toBe('uau');
  expect(messageKey).toBe(layout.keys[1]);
  expect(relatives.forks).toMatchObject([{ id: fork, title: 'Four' }]);
  expect(messagesByKey(db, parentKey, [messageKey])).toMatchObject({ [messageKey]: { text: 'Two' } });

  expect(openChat(db, forkKey, 'parent/1')).toMatchObject({
    relatives: { parent: { id: parent } },
    messageKey: null,
  });
  expect(messagesByKey(db, forkKey, layout.keys)).toEqual({});
});

test('messages that two computers put in one place are laid out and found by time', () => {
  using db = testDatabase();
  const chat = addMessages(db, 'a', [
    { position: 0, at: noon + 1, text: 'Later word' },
    { position: 0, at: noon, text: 'Earlier word' },
  ]);
  const { key } = findChat(db, chat);
  const { keys } = openChat(db, key, undefined).layout;

  expect(keys.map((each) => messagesByKey(db, key, keys)[each].text)).toEqual(['Earlier word', 'Later word']);
  expect(findInChat(db, key, 'word').map((match) => match.key)).toEqual(keys);
});

test.for([
  ['größe', [2]],
  ['a.b(', [1]],
  ['[x', [1]],
  ['时区', [1, 1]],
  ['100%', []],
])('finding %s takes it literally, in any letter case', ([text, counts]) => {
  using db = testDatabase();
  const chat = addChat(db, 'a', ['Größe, GRÖßE, 时区', 'a.b( aXb( [x 时区 100']);
  expect(findInChat(db, findChat(db, chat).key, text).map(({ count }) => count)).toEqual(counts);
});

test.for([
  ['is very slow', 1, 0],
  ['retrying now', 1, 0],
  ['slow today', 1, 1],
  ['the docs', 1, 1],
  ['example', 0, 1],
  ['**', 0, 2],
  ['run make', 1, 0],
])('finding %s counts what the page has, or else the source', ([text, onPage, inSource]) => {
  using db = testDatabase();
  const reply = 'It is **very** slow\ntoday, `re`trying now. See [the docs](https://example.com).';
  const { key } = findChat(db, addChat(db, 'a', ['Run `make`', reply]));
  const counts = [false, true].map((source) => findInChat(db, key, text, source)[0]?.count ?? 0);
  expect(counts).toEqual([onPage, inSource]);
});
