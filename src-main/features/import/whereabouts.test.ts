import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { clearArchive, erase } from '../../archive/erasure/erase.ts';
import { contentsOf } from '../../archive/folders/contents.ts';
import { excludeFolder, linkFolder } from '../../archive/folders/folders.ts';
import { relinkFolder } from '../../archive/folders/relink.ts';
import { timeInFolder } from '../../archive/projects/places.ts';
import { ensureProject, setProjectPrivate } from '../../archive/projects/projects.ts';
import { send } from '../../archive/replica/testing/snapshot.ts';
import { Bench } from './testing/bench.ts';

const chatOf = (bench, session) => bench.chat('claude-code', session.id);

function linkPrivately(db, folder) {
  linkFolder(db, folder, 'Client');
  setProjectPrivate(db, ensureProject(db, 'Client'), true);
}

/** `app` has become `app-v1` after a session there, and a new `app` has taken its place. */
async function moveApp(bench: Bench) {
  const [app, moved] = [path.join(bench.home, 'app'), path.join(bench.home, 'app-v1')];
  fs.mkdirSync(app);
  const old = bench.claudeSession({ cwd: app }).turn('Old', 'A');
  await bench.import();
  fs.renameSync(app, moved);
  relinkFolder(bench.db, app, moved);
  fs.mkdirSync(app);
  return { app, moved, old };
}

test('after a move, a fork of an old chat belongs to the folder that it was run in', async () => {
  using bench = new Bench();
  const { app, moved, old } = await moveApp(bench);
  linkFolder(bench.db, app, 'Second');
  const inNew = old.fork(bench.home).turn('New', 'B');
  const inMoved = old.fork(bench.home).resume({ cwd: moved }).turn('Moved', 'C');
  await bench.import();

  const ids = (...sessions) => sessions.map((session) => chatOf(bench, session).id);
  expect(contentsOf(bench.db, app).chats).toEqual(ids(inNew));
  expect(new Set(contentsOf(bench.db, moved).chats)).toEqual(new Set(ids(old, inMoved)));
  expect([inNew, inMoved].map((fork) => chatOf(bench, fork).project)).toEqual(['Second', null]);
});

test('a long session is in its folder from its first message, however many pieces it is read in', async () => {
  using bench = new Bench();
  const session = bench.claudeSession();
  for (let turn = 0; turn < 8; turn++) session.turn(`Step ${turn}`, 'It passed. '.repeat(5_000));
  await bench.import();

  const chat = chatOf(bench, session);
  expect(timeInFolder(bench.db, chat)).toBe(Date.parse(chat.startedAt));
});

test('a chat stays with the folder that moved when its first turns are deleted', async () => {
  using bench = new Bench();
  const { app, moved, old } = await moveApp(bench);
  old.resume({ cwd: moved }).turn('Later', 'B');
  const { id, messages } = chatOf(await bench.import(), old);
  erase(bench.db, { messages: messages.slice(0, 2).map((message) => message.id) });
  await bench.import('again');
  expect([moved, app].map((folder) => contentsOf(bench.db, folder).chats)).toEqual([[id], []]);
});

test('each turn is excluded by the folder that was at its path at its time', async () => {
  using bench = new Bench();
  const { app, moved, old } = await moveApp(bench);
  excludeFolder(bench.db, app);
  old.resume().turn('In the new app', 'B').resume({ cwd: moved }).turn('In between', 'C');
  old.turn('In the old one', 'D');
  const texts = (await bench.import()).texts('claude-code', old.id);
  expect(texts).toEqual(expect.arrayContaining(['Old', 'In the old one']));
  expect(texts).not.toContain('In the new app');
});

test('a turn in the folder of a private project makes its chat private', async () => {
  using bench = new Bench();
  const { app, old } = await moveApp(bench);
  linkPrivately(bench.db, app);
  const [visitor, other] = [bench.claudeSession().turn('One', 'A'), bench.claudeSession().turn('Two', 'B')];
  for (const session of [old, visitor]) session.resume({ cwd: app }).turn('Private', 'C');
  await bench.import();
  expect([old, visitor, other].map((each) => chatOf(bench, each).privateTo.length)).toEqual([1, 1, 0]);
});

test('a fork of a private chat is private though that was deleted first, also on another computer', async () => {
  using here = new Bench();
  using there = new Bench();
  linkPrivately(here.db, '/work/client');
  const parent = here.claudeSession({ cwd: '/work/client' }).turn('Private', 'A');
  erase(here.db, { chats: [chatOf(await here.import(), parent).id] });
  const forks = [here, there].map(({ home }) =>
    parent.fork(home, { cwd: '/elsewhere', at: Date.now() - 60_000 }).turn('More', 'B'),
  );
  await here.import();
  await there.import();
  send(here.db, there.db);
  expect(forks.map((fork) => chatOf(there, fork).privateTo.length)).toEqual([1, 1]);
});

test("a cleared workspace keeps a private folder's sessions private, and has its links again with its projects", async () => {
  using bench = new Bench();
  using other = new Bench();
  const { db } = bench;
  linkPrivately(db, '/work/secret');
  linkFolder(db, '/work/open', 'Open');
  send(db, other.db);
  clearArchive(db);
  expect(
    JSON.stringify([db.all('SELECT * FROM projects'), db.all('SELECT * FROM folder_links')]),
  ).not.toContain('Client');

  const start = () =>
    ['/work/secret', '/work/open'].map((cwd) => bench.claudeSession({ cwd }).turn('Hello', 'A'));
  const meanwhile = start();
  await bench.import();
  expect(meanwhile.map((session) => chatOf(bench, session).privateTo.length)).toEqual([1, 0]);

  send(other.db, db);
  const later = start();
  await bench.import();
  expect(later.map((session) => chatOf(bench, session).project)).toEqual(['Client', 'Open']);
});
