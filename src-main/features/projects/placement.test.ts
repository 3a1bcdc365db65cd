import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { addChat, testDatabase } from '#testing/database.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { selectChats } from '../../archive/chats/rows.ts';
import {
  excludeFolder,
  includeFolder,
  linkFolder,
  relinkFolder,
  unlinkFolder,
} from '../../archive/folders/folders.ts';
import {
  currentFolder,
  isExcluded,
  projectForFolder,
  repositoryRoot,
} from '../../archive/projects/placement.ts';
import {
  ensureProject,
  listProjects,
  removeProject,
  renameProject,
} from '../../archive/projects/projects.ts';
import { editField } from '../../archive/schema/revisions.ts';
import type { WriteDb } from '../../platform/database/database.ts';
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

  expect(currentFolder(db, '/gone/tide/src')).toBe(path.join(third, 'src'));
  expect(placed(db, third)).toBe('Tide');
  expect(placed(db, '/gone/tide/src')).toBe('Tide');
  expect(isExcluded(db, path.join(third, 'client'))).toBe(true);
  expect(() => relinkFolder(db, third, '/nowhere')).toThrow('There is no folder at /nowhere');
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
