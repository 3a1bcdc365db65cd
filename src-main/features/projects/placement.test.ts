import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { addChat, testDatabase } from '#testing/database.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { selectChats } from '../../archive/chats/rows.ts';
import { forget } from '../../archive/erasure/forget.ts';
import { traces } from '../../archive/erasure/testing/traces.ts';
import { contentsOf } from '../../archive/folders/contents.ts';
import { excludeFolder, includeFolder, linkFolder, unlinkFolder } from '../../archive/folders/folders.ts';
import { relinkFolder } from '../../archive/folders/relink.ts';
import {
  currentFolder,
  isExcluded,
  projectForFolder,
  rememberWorktree,
  repositoryRoot,
} from '../../archive/projects/placement.ts';
import {
  ensureProject,
  listProjects,
  removeProject,
  renameProject,
} from '../../archive/projects/projects.ts';
import { lookAgain } from '../../archive/projects/surroundings.ts';
import { editField } from '../../archive/schema/stamped.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { chatsNear } from '../handoff/nearby.ts';
import { folderOverview } from './overview.ts';

function placed(db: WriteDb, folder: string, fallback: string | null = null) {
  const id = projectForFolder(db, folder, fallback);
  return listProjects(db).find((project) => project.id === id)?.name ?? id;
}

function makeFolder(...parts: string[]) {
  fs.mkdirSync(path.join(...parts), { recursive: true });
  return path.join(...parts);
}

function repositoryWithWorktree(parent: string) {
  const repository = makeFolder(parent, 'halyard');
  const worktree = path.join(parent, 'trees', 'fix');
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: repository,
      stdio: 'ignore',
    });
  git('init');
  git('commit', '--allow-empty', '--no-gpg-sign', '-m', 'start');
  git('worktree', 'add', worktree);
  return { repository, worktree };
}

test('a chat goes to the project of the nearest linked folder', () => {
  using db = testDatabase();
  linkFolder(db, '/work', 'Work');
  linkFolder(db, '/work/tide', 'Tide');
  expect(placed(db, '/work/tide/src/api')).toBe('Tide');
  expect(placed(db, '/work/tide-api')).toBe('Work');
  expect(placed(db, '/elsewhere')).toBeNull();
});

test('a folder with several projects chooses none, not even the one above it', () => {
  using db = testDatabase();
  linkFolder(db, '/work', 'Work');
  linkFolder(db, '/work/tide', 'Tide');
  linkFolder(db, '/work/tide', 'Billing');
  expect(placed(db, '/work/tide')).toBeNull();
  expect(placed(db, '/work/tide', ensureProject(db, 'Inbox'))).toBe('Inbox');
  unlinkFolder(db, '/work/tide', 'billing');
  expect(placed(db, '/work/tide')).toBe('Tide');
});

test('a worktree counts as its repository, level by level', () => {
  using db = testDatabase();
  using scratch = scratchFolder();
  const { repository, worktree } = repositoryWithWorktree(scratch.path);
  linkFolder(db, path.dirname(worktree), 'Trees');
  linkFolder(db, repository, 'Halyard');
  linkFolder(db, path.join(repository, 'docs'), 'Docs');
  expect(repositoryRoot(makeFolder(worktree, 'src'))).toBe(repository);
  expect(placed(db, path.join(worktree, 'src'))).toBe('Halyard');
  expect(placed(db, path.join(worktree, 'docs', 'guide'))).toBe('Docs');

  excludeFolder(db, repository);
  expect(isExcluded(db, worktree)).toBe(true);
  includeFolder(db, repository);
  expect(isExcluded(db, worktree)).toBe(false);
});

test('a link made through a symbolic link covers the real folder', () => {
  using db = testDatabase();
  using scratch = scratchFolder();
  const real = makeFolder(scratch.path, 'real');
  fs.symlinkSync(real, path.join(scratch.path, 'shortcut'), 'junction');
  linkFolder(db, path.join(scratch.path, 'shortcut'), 'Halyard');
  expect(placed(db, real)).toBe('Halyard');
});

test('Windows and WSL share their links', () => {
  using db = testDatabase();
  linkFolder(db, 'C:\\Work\\Tide', 'Tide');
  linkFolder(db, '\\\\wsl.localhost\\Ubuntu\\home\\dev\\mizzen', 'Mizzen');
  expect(placed(db, '/mnt/c/work/tide/src')).toBe('Tide');
  expect(placed(db, '/home/dev/mizzen/src')).toBe('Mizzen');
});

test('a removed project takes no more chats, and its name can be used again', () => {
  using db = testDatabase();
  linkFolder(db, '/work/tide', 'Tide');
  const removed = ensureProject(db, 'tide');
  removeProject(db, removed);
  expect(placed(db, '/work/tide', removed)).toBeNull();
  expect(ensureProject(db, 'Tide')).not.toBe(removed);
  expect(() => renameProject(db, ensureProject(db, 'Other'), 'TIDE')).toThrow('already a project named');
});

test('linking moves earlier chats only when asked, and never one that the user moved', () => {
  using db = testDatabase();
  addChat(db, 'loose', ['a'], { folder: '/work/tide/src' });
  editField(db, 'chats', addChat(db, 'taken-out', ['b'], { folder: '/work/tide' }), 'project_id', null);
  addChat(db, 'filed', ['c'], { folder: '/work/tide', projectId: ensureProject(db, 'Billing') });
  const projects = () => selectChats(db, 'ORDER BY key').map((chat) => chat.project);

  linkFolder(db, '/work/tide', 'Tide');
  expect(projects()).toEqual([null, null, 'Billing']);
  linkFolder(db, '/work/tide', 'Tide', { existing: true });
  expect(projects()).toEqual(['Tide', null, 'Billing']);
});

test('links and exclusions follow a folder through several moves', () => {
  using db = testDatabase();
  using scratch = scratchFolder();
  const [second, third] = [makeFolder(scratch.path, 'second'), makeFolder(scratch.path, 'third')];
  linkFolder(db, '/gone/tide', 'Tide');
  excludeFolder(db, '/gone/tide/client');
  relinkFolder(db, '/gone/tide', second);
  relinkFolder(db, '/gone/tide', third);

  expect(currentFolder(db, '/gone/tide/src', 0)).toBe(path.join(third, 'src'));
  expect(placed(db, third)).toBe('Tide');
  expect(projectForFolder(db, '/gone/tide/src', null, 0)).toBe(ensureProject(db, 'Tide'));
  expect(isExcluded(db, '/gone/tide/client', 0)).toBe(true);
  expect(isExcluded(db, path.join(third, 'client'))).toBe(true);
  expect(() => relinkFolder(db, third, '/nowhere')).toThrow('There is no folder at /nowhere');
});

/** `app` has become `app-v1`, with a chat from before. */
function movedApp(db: WriteDb, parent: string) {
  const [app, moved] = [makeFolder(parent, 'app'), path.join(parent, 'app-v1')];
  const before = Date.now() - 60_000;
  const old = addChat(db, 'old', ['a'], { folder: path.join(app, 'src'), at: before });
  fs.renameSync(app, moved);
  return { app, moved, before, old };
}

test('a move applies to what happened before it, and not to a new folder in the old place', () => {
  using db = testDatabase();
  using scratch = scratchFolder();
  const { app, moved, before, old } = movedApp(db, scratch.path);
  linkFolder(db, app, 'First');
  excludeFolder(db, path.join(app, 'secret'));
  relinkFolder(db, app, moved);
  makeFolder(app);
  relinkFolder(db, app, moved);
  const after = Date.now() + 1;
  const fresh = addChat(db, 'new', ['b'], { folder: path.join(app, 'src'), at: after });

  expect([before, after].map((at) => currentFolder(db, app, at))).toEqual([moved, app]);
  expect([before, after].map((at) => projectForFolder(db, app, null, at) !== null)).toEqual([true, false]);
  expect([before, after].map((at) => isExcluded(db, path.join(app, 'secret'), at))).toEqual([true, false]);
  expect([moved, app].map((folder) => contentsOf(db, folder).chats)).toEqual([[old], [fresh]]);
  const near = (folder) => chatsNear(db, { folder: path.join(folder, 'src'), query: '', limit: 9 });
  expect([near(moved), near(app)]).toMatchObject([[{ id: old }], [{ id: fresh }]]);
});

test('the new folder can move in its turn', async () => {
  using db = testDatabase();
  using scratch = scratchFolder();
  const { app, moved, old } = movedApp(db, scratch.path);
  relinkFolder(db, app, moved);
  const fresh = addChat(db, 'new', ['b'], { folder: app });
  await expect.poll(Date.now).toBeGreaterThan(Date.now());
  const second = makeFolder(scratch.path, 'app-v2');
  relinkFolder(db, app, second);
  expect([moved, second].map((folder) => contentsOf(db, folder).chats)).toEqual([[old], [fresh]]);
});

test('where a move has no time and its old place is in use, neither folder erases, and either excludes', () => {
  using db = testDatabase();
  using scratch = scratchFolder();
  const { app, moved, before, old } = movedApp(db, scratch.path);
  db.run('INSERT INTO moved_folders (folder, moved_to, latest) VALUES (?, ?, ?)', app, moved, Date.now());
  expect(contentsOf(db, moved).chats).toEqual([old]);
  makeFolder(app);
  expect([app, moved, scratch.path].map((folder) => contentsOf(db, folder).chats)).toEqual([[], [], [old]]);
  expect([before, Date.now()].map((at) => currentFolder(db, app, at))).toEqual([moved, app]);
  excludeFolder(db, moved);
  expect([before, Date.now()].map((at) => isExcluded(db, app, at))).toEqual([true, false]);
});

test('links, exclusions, worktrees and moves work on after their names were removed everywhere', async () => {
  using db = testDatabase();
  using scratch = scratchFolder();
  const [client, rival] = ['quillon', 'marzipan'].map((name) => makeFolder(scratch.path, name));
  const { repository, worktree } = repositoryWithWorktree(client);
  const removedWorktree = path.join(worktree, 'src');
  rememberWorktree(db, removedWorktree);
  linkFolder(db, repository, 'Halyard');
  relinkFolder(db, '/gone/quillon', repository);
  excludeFolder(db, rival);
  for (const name of ['quillon', 'marzipan']) db.transaction(() => forget(db, name));
  linkFolder(db, makeFolder(client, 'docs'), 'Docs');
  fs.rmSync(worktree, { recursive: true });
  lookAgain();

  const folders = [repository, removedWorktree, '/gone/quillon/src', path.join(client, 'docs'), client];
  expect(folders.map((folder) => placed(db, folder))).toEqual([
    'Halyard',
    'Halyard',
    'Halyard',
    'Docs',
    null,
  ]);
  expect([isExcluded(db, path.join(rival, 'src')), isExcluded(db, client)]).toEqual([true, false]);
  const shown = path.join(scratch.path, '[secret removed]');
  expect(folderOverview(db).excluded).toMatchObject([{ folder: shown, missing: false }]);

  const moved = path.join(scratch.path, 'quillon-old');
  fs.renameSync(client, moved);
  relinkFolder(db, client, moved);
  expect([placed(db, path.join(moved, 'docs')), isExcluded(db, rival)]).toEqual(['Docs', true]);
  unlinkFolder(db, path.join(moved, 'docs'));
  for (const name of ['quillon', 'marzipan']) expect(await traces(db, name)).toEqual([]);
  includeFolder(db, shown);
  expect(isExcluded(db, rival)).toBe(false);
});

test('erasing a folder reaches chats that have lost its name, unless another is shown alike', () => {
  using db = testDatabase();
  using scratch = scratchFolder();
  const client = makeFolder(scratch.path, 'quillon');
  for (const name of ['quillon', 'marzipan']) db.transaction(() => forget(db, name));
  const chat = addChat(db, 'one', ['a'], { folder: path.join(scratch.path, '[secret removed]', 'src') });
  expect(contentsOf(db, client).chats).toEqual([chat]);
  makeFolder(scratch.path, 'marzipan');
  expect(() => contentsOf(db, client)).toThrow('cannot be told apart');
});

test('no project can be named like having none', () => {
  using db = testDatabase();
  expect(() => ensureProject(db, 'no  PROJECT')).toThrow('Choose another name');
  expect(() => renameProject(db, ensureProject(db, 'Tide'), 'No project')).toThrow('Choose another name');
});

test('suggestions are repositories with chats and no link, busiest first', () => {
  using db = testDatabase();
  using scratch = scratchFolder();
  const { repository, worktree } = repositoryWithWorktree(scratch.path);
  const [gone, linked, hidden] = ['gone', 'linked', 'hidden'].map((name) => path.join(scratch.path, name));
  const folders = [
    repository,
    worktree,
    path.join(repository, 'src'),
    gone,
    path.join(gone, 'src'),
    linked,
    hidden,
    '/',
  ];
  for (const folder of folders) addChat(db, folder, ['hello'], { folder });
  addChat(db, 'synced', ['hello'], { folder: '/on/the/laptop', deviceId: 'laptop' });
  linkFolder(db, linked, 'Linked');
  excludeFolder(db, hidden);

  expect(folderOverview(db)).toMatchObject({
    suggested: [
      { folder: repository, chats: 3, missing: false },
      { folder: gone, chats: 2, missing: true },
    ],
    linked: [{ folder: linked, chats: 1, projects: [{ name: 'Linked' }] }],
    excluded: [{ folder: hidden, chats: 1 }],
  });
});
