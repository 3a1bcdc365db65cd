import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { addChat, testDatabase } from '#testing/database.ts';
import {
  addChats,
  archivedChat,
  fileIn,
  flipByte,
  offsetOfTable,
  textsOf,
  withPassphrase,
} from '#testing/workspaces.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import { UNFINISHED } from '../../platform/files/atomic.ts';
import { workspacePaths } from '../../platform/workspace/paths.ts';
import { ImportPauses } from '../contract/import-pauses.ts';
import { backupHolds } from './backup-file.ts';
import { backupWriter } from './writer.ts';

const HOUR = 3_600_000;

/** The feature in this process, under a clock that the test moves. */
function underFakeClock() {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  const db = testDatabase();
  const paths = workspacePaths({
    platform: process.platform,
    env: { AFTERWORD_HOME: path.dirname(db.file) },
    home: '',
  });
  const reasons = new Set();
  const importPauses = new ImportPauses(() => reasons.add(importPauses.reason));
  let onErased;
  function write(work) {
    const before = lastErasureRevision(db);
    db.transaction(() => work(db));
    if (lastErasureRevision(db) > before) onErased();
  }
  const feature = backupWriter({
    db,
    paths,
    key: db.key,
    write,
    importPauses,
    requireWritable() {},
    announce() {},
    onErased: (listener) => (onErased = listener),
    callAs: () => async () => null,
  });
  const call = (name, input = {}) => feature.handlers[name](input, 'cli');
  feature.start();
  onTestFinished(async () => {
    await feature.stop();
    db[Symbol.dispose]();
    vi.useRealTimers();
  });
  async function pass(hours: number) {
    vi.setSystemTime(Date.now() + hours * HOUR);
    vi.advanceTimersToNextTimer();
    // Jobs run in turn, and the look queues its second when its first has ended.
    await call('backup.refresh');
    await call('backup.refresh');
    return call('backup.status').backups;
  }
  return { db, write, call, pass, reasons };
}

test('one backup is made a day if anything has changed, and the last three are kept', async () => {
  const { db, call, pass, reasons } = underFakeClock();
  expect(await pass(1)).toHaveLength(0);
  addChat(db, 'first', ['text']);
  const [first] = await pass(1);
  expect([...reasons]).toEqual(['a backup is written', null]);
  addChat(db, 'second', ['text']);
  expect(await pass(20)).toHaveLength(1);
  expect(await pass(4)).toHaveLength(2);
  expect(await pass(48)).toHaveLength(2);
  for (const day of ['third', 'fourth']) {
    addChat(db, day, ['text']);
    expect(await pass(24)).toHaveLength(3);
  }
  expect(fs.existsSync(first.file)).toBe(false);

  await call('backup.configure', { every: 'never' });
  addChat(db, 'fifth', ['text']);
  expect(await pass(0)).toEqual(await pass(1000));
});

test('the earlier backups go along to a new folder', async () => {
  const { db, call, pass } = underFakeClock();
  addChat(db, 'a', ['first']);
  await pass(1);
  addChat(db, 'b', ['second']);
  const before = await pass(24);
  const contents = before.map(({ file }) => fs.readFileSync(file));
  const drive = path.join(path.dirname(db.file), 'drive');
  fs.mkdirSync(drive);

  await pass(1);
  await call('backup.configure', { folder: drive });

  const [, ...earlier] = call('backup.status').backups;
  expect(earlier.map(({ file }) => [path.dirname(file), fs.readFileSync(file)])).toEqual(
    contents.map((content) => [drive, content]),
  );
  expect(before.filter(({ file }) => fs.existsSync(file))).toEqual([]);
});

test('backups that could not be moved count as set aside', async () => {
  const { db, call, pass } = underFakeClock();
  addChat(db, 'a', ['first']);
  const [{ file }] = await pass(1);
  const drive = path.join(path.dirname(db.file), 'drive');
  fs.mkdirSync(path.join(drive, path.basename(file) + UNFINISHED), { recursive: true });

  await pass(1);
  await expect(call('backup.configure', { folder: drive })).rejects.toThrow(path.basename(file));

  expect(call('backup.status').leftovers).toEqual([file]);
});

test('after an erasure each backup stays what it was, less what was erased', async () => {
  const { db, write, call, pass } = underFakeClock();
  addChat(db, 'a', ['kept', 'regretted']);
  await pass(1);
  addChat(db, 'b', ['later']);
  const before = await pass(24);
  const holds = (file: string, text: string) =>
    backupHolds(file, text, { workspaceKeys: [db.key] }, new AbortController().signal);
  expect(await Promise.all(before.map(({ file }) => holds(file, 'regretted')))).toEqual([true, true]);

  write(() => erase(db, { messages: ['a/1'] }));
  expect(call('backup.status').outdated).toBe(true);
  await expect.poll(() => call('backup.status').outdated).toBe(false);
  const after = call('backup.status').backups;
  expect(await Promise.all(after.map(({ file }) => holds(file, 'regretted')))).toEqual([false, false]);
  expect(await Promise.all(after.map(({ file }) => holds(file, 'kept')))).toEqual([true, true]);
  expect(await Promise.all(after.map(({ file }) => holds(file, 'later')))).toEqual([true, false]);
  expect(after.map(({ file }) => file)).toEqual(before.map(({ file }) => file));
});

test('a lone `delete` replaces the backups before it ends, and `doctor --find` looks inside them', async () => {
  await using computer = new Computer();
  await addChats(computer, archivedChat('a', ['kept', 'a "regretted" remark']));
  const [old] = (await computer.json(['backups', '--now'])).backups;
  const find = () => computer.attempt(['doctor', '--find'], { input: '"regretted" remark' });
  expect(await find()).toMatchObject({ status: 1, stdout: expect.stringContaining(path.basename(old.file)) });

  await computer.run(['delete', '--message', 'a/1', '--yes']);
  expect(fs.readdirSync(path.dirname(old.file))).toEqual([path.basename(old.file)]);
  expect(await find()).toMatchObject({ status: 0 });
});

test('backups on an unplugged drive are reported, and replaced once it is back, even after a crash', async () => {
  await using computer = new Computer();
  const drive = fileIn(computer, 'drive');
  fs.mkdirSync(drive);
  await addChats(computer, archivedChat('a', ['kept', 'regretted']));
  const [home] = (await computer.json(['backups', '--now'])).backups;
  const [moved] = (await computer.json(['backups', '--folder', drive])).backups;
  expect([fs.existsSync(home.file), path.dirname(moved.file)]).toEqual([false, drive]);
  const halfWritten = `${moved.file}.unfinished`;
  fs.copyFileSync(moved.file, halfWritten);
  const anotherComputers = moved.file.replace(/Z-\w+/, `Z-${randomBytes(8).toString('hex')}`);
  fs.copyFileSync(moved.file, anotherComputers);

  fs.renameSync(drive, `${drive}.away`);
  const server = await computer.serve();
  const { stderr } = await computer.attempt(['delete', '--message', 'a/1', '--yes']);
  expect(stderr).toContain('cannot be reached');
  await server.stop('SIGKILL');
  fs.renameSync(`${drive}.away`, drive);

  await computer.serve();
  await expect.poll(async () => (await computer.call('backup.status')).outdated).toBe(false);
  expect([fs.existsSync(halfWritten), fs.existsSync(anotherComputers)]).toEqual([false, true]);
  expect(await computer.call('backup.find', { text: 'regretted' })).toMatchObject({
    searched: expect.arrayContaining([moved.file]),
    found: [],
  });
});

test('backups on a drive that is away are never said to be clean, nor forgotten with a change of folder', async () => {
  await using computer = new Computer();
  const [drive, next] = [fileIn(computer, 'drive'), fileIn(computer, 'next')];
  for (const folder of [drive, next]) fs.mkdirSync(folder);
  await addChats(computer, archivedChat('a', ['kept', 'regretted']));
  await computer.serve();
  await computer.call('backup.configure', { folder: drive });
  const [{ file }] = (await computer.call('backup.status')).backups;
  const find = () => computer.call('backup.find', { text: 'regretted' });

  fs.renameSync(drive, `${drive}.away`);
  await computer.call('erasure.erase', { messages: ['a/1'] });
  expect(await find()).toMatchObject({ unreadable: [drive] });
  await computer.call('backup.configure', { folder: next });
  fs.renameSync(`${drive}.away`, drive);
  expect(await find()).toMatchObject({ found: [file] });

  await computer.call('backup.configure', { folder: drive });
  expect(await find()).toMatchObject({ found: [] });
  expect((await computer.call('backup.status')).leftovers).toEqual([]);
});

test('a scheduled backup opens here with nothing, and elsewhere with a recovery key made after it', async () => {
  await using old = new Computer();
  await using fresh = new Computer();
  await addChats(old, archivedChat('a', ['kept']));
  await old.run(['backups', '--now']);
  const recoveryKey = await old.run(['recovery-key']);
  const [{ file }] = (await old.json(['backups'])).backups;

  expect(await fresh.attempt(['restore', file, '--yes'], { input: 'a guess' })).toMatchObject({ status: 1 });
  await fresh.run(['restore', file, '--yes'], { input: recoveryKey });
  expect(await textsOf(fresh)).toEqual({ a: ['kept'] });

  fs.rmSync(old.paths.database);
  expect(await old.json(['status'])).toMatchObject({
    state: 'read-only',
    cause: expect.stringContaining('missing'),
  });
  await old.run(['restore', file, '--yes']);
  expect(await textsOf(old)).toEqual({ a: ['kept'] });
});

test("a repaired workspace still knows its old backups in a chosen folder, and no other computer's", async () => {
  await using computer = new Computer();
  const drive = fileIn(computer, 'drive');
  fs.mkdirSync(drive);
  await addChats(computer, archivedChat('a', ['kept', 'regretted']));
  const [old] = (await computer.json(['backups', '--folder', drive])).backups;
  const anotherComputers = old.file.replace(/Z-\w+/, `Z-${randomBytes(8).toString('hex')}`);
  fs.copyFileSync(old.file, anotherComputers);
  flipByte(computer.paths.database, offsetOfTable(computer, 'projects'));
  await computer.run(['repair', '--yes']);
  await computer.run(['delete', '--message', 'a/1', '--yes']);

  const find = () => computer.attempt(['doctor', '--find'], { input: 'regretted' });
  expect(await find()).toMatchObject({ status: 1, stdout: expect.stringContaining(old.file) });
  await computer.run(['backups', '--delete-set-aside']);
  expect(await find()).toMatchObject({ status: 0 });
  expect(fs.readdirSync(drive)).toEqual([path.basename(anotherComputers)]);
});

test('a damaged workspace never pushes out a good backup', async () => {
  await using computer = new Computer();
  await addChats(computer, archivedChat('a', ['kept']));
  const [good] = (await computer.json(['backups', '--keep', '1', '--now'])).backups;
  await addChats(computer, archivedChat('b', ['later']));
  flipByte(computer.paths.database, offsetOfTable(computer, 'excluded_folders'));
  expect(await computer.attempt(['backups', '--now'])).toMatchObject({ status: 1 });
  expect(fs.readdirSync(path.dirname(good.file))).toEqual([path.basename(good.file)]);
});

test('a workspace that is put back from a copy keeps its new backups, and erases from the old', async () => {
  await using computer = new Computer();
  const drive = fileIn(computer, 'drive');
  fs.mkdirSync(drive);
  await addChats(computer, archivedChat('a', ['kept', 'regretted']));
  await computer.run(['backups', '--folder', drive, '--keep', '2']);
  const copy = fileIn(computer, 'copy');
  fs.cpSync(computer.workspace, copy, { recursive: true });
  await addChats(computer, archivedChat('lost', ['only in a backup']));
  for (const title of 'abcdefgh') await computer.run(['rename', 'a', title]);
  await computer.run(['backups', '--now']);
  fs.rmSync(computer.workspace, { recursive: true });
  fs.cpSync(copy, computer.workspace, { recursive: true });

  await addChats(computer, archivedChat('b', ['afterwards']));
  await computer.run(['backups', '--now']);
  await computer.run(['delete', '--message', 'a/1', '--yes']);

  await computer.serve();
  const holders = async (text: string) => (await computer.call('backup.find', { text })).found.length;
  expect(await Promise.all(['regretted', 'afterwards', 'only in a backup', 'kept'].map(holders))).toEqual([
    0, 1, 1, 2,
  ]);
});

test('a backup that cannot be read gives way to a new one after an erasure', async () => {
  await using computer = new Computer();
  await addChats(computer, archivedChat('a', ['kept', 'regretted']));
  const [old] = (await computer.json(['backups', '--now'])).backups;
  flipByte(old.file, old.bytes - 20);

  await computer.run(['delete', '--message', 'a/1', '--yes']);

  expect((await computer.json(['backups'])).backups).toHaveLength(1);
  expect(await computer.attempt(['doctor', '--find'], { input: 'regretted' })).toMatchObject({ status: 0 });
});

test('a copy from before a new passphrase sets aside the later backups, which it cannot open', async () => {
  await using computer = new Computer();
  const [drive, copy] = [fileIn(computer, 'drive'), fileIn(computer, 'copy')];
  fs.mkdirSync(drive);
  await addChats(computer, archivedChat('a', ['kept']));
  await computer.run(['backups', '--folder', drive, '--keep', '1']);
  const { recoveryKey } = await computer.json(['recovery-key']);
  fs.cpSync(computer.workspace, copy, { recursive: true });
  const server = await computer.serve();
  await computer.run(['passphrase'], withPassphrase);
  await addChats(computer, archivedChat('lost', ['only in a backup']));
  await computer.run(['backups', '--now']);
  await server.stop();
  fs.rmSync(computer.workspace, { recursive: true });
  fs.cpSync(copy, computer.workspace, { recursive: true });

  await computer.run(['status']);
  const { backups, leftovers, outdated } = await computer.json(['backups']);
  expect([backups.length, leftovers.length, outdated]).toEqual([1, 1, false]);
  await computer.run(['restore', leftovers[0], '--yes'], { input: recoveryKey });
  expect(await computer.json(['status'])).toMatchObject({ chats: 2 });
});
