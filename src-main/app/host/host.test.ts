import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { projectRoot } from '#testing/scratch.ts';
import { isPrivate, isUnix } from '#testing/systems.ts';

test('the first command creates a private, encrypted workspace', async () => {
  await using computer = new Computer();
  expect(await computer.json(['status'])).toMatchObject({
    state: 'unlocked',
    hosted: false,
    chats: 0,
    messages: 0,
    waiting: 0,
  });
  expect(fs.readFileSync(computer.paths.database, 'latin1')).not.toMatch(/SQLite format|CREATE TABLE/);
  expect(isPrivate(computer.workspace)).toBe(true);
});

test('commands started at the same moment all succeed', async () => {
  await using computer = new Computer();
  const statuses = await Promise.all(Array.from({ length: 6 }, () => computer.json(['status'])));
  expect(statuses.map(({ state }) => state)).toEqual(Array(6).fill('unlocked'));
});

test.runIf(isUnix)(
  'commands are clients of `serve`, which allows no second one and stops cleanly',
  async () => {
    await using computer = new Computer();
    const server = await computer.serve();
    expect(await computer.json(['status'])).toMatchObject({ hosted: true, pid: server.pid });
    expect(await computer.attempt(['serve'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('already running'),
    });
    expect(await server.stop()).toBe(0);
    expect(await computer.json(['status'])).toMatchObject({ hosted: false });
  },
);

test('a killed host leaves nothing in the way of the next', async () => {
  await using computer = new Computer();
  await (await computer.serve()).stop('SIGKILL');
  expect(await computer.json(['status'])).toMatchObject({ state: 'unlocked', hosted: false });
});

test('a background host hands over to `serve`', async () => {
  await using computer = new Computer();
  const left = once(computer.start(['serve', '--background']), 'exit');
  await expect.poll(() => computer.call('host.state')).toMatchObject({ role: 'background' });
  await computer.serve();
  expect(await left).toEqual([0, null]);
});

/** Gives the computer a build of its own, and returns the folder of its code. */
function installCopy(computer: Computer) {
  const install = path.join(computer.home, 'install');
  const main = path.join(install, 'out/main');
  fs.cpSync(path.join(projectRoot, 'out/main'), main, { recursive: true });
  fs.symlinkSync(path.join(projectRoot, 'node_modules'), path.join(install, 'node_modules'), 'junction');
  computer.command = [process.execPath, path.join(main, 'cli.cjs')];
  return main;
}

test('a background host leaves when Afterword is updated under it', async () => {
  await using computer = new Computer();
  const code = installCopy(computer);
  const left = once(computer.start(['serve', '--background']), 'exit');
  await expect.poll(() => computer.call('host.state')).toMatchObject({ role: 'background' });
  fs.rmSync(code, { recursive: true });
  expect(await left).toEqual([0, null]);
});

test('`serve` says what to do when Afterword was updated under it', async () => {
  await using computer = new Computer();
  const code = installCopy(computer);
  await computer.serve();
  fs.rmSync(code, { recursive: true });
  await expect(computer.call('backup.now')).rejects.toThrow(
    'If it was just updated, quit it and start it again.',
  );
});

test.each([
  ['writer', ['rules', 'add', 'Be brief.']],
  ['writer', ['doctor']],
  ['reader', ['list']],
])('a %s thread that cannot start names its cause to %j', async (thread, args) => {
  await using computer = new Computer();
  fs.writeFileSync(path.join(installCopy(computer), `${thread}.cjs`), 'syntax of a later Node');
  const { status, stdout, stderr } = await computer.attempt(args);
  expect([status, stdout + stderr]).toEqual([
    1,
    expect.stringContaining(`${thread} thread could not start: Unexpected token`),
  ]);
});

test('a workspace whose path is too long for a socket still has one host', async () => {
  await using computer = new Computer();
  computer.env.AFTERWORD_HOME = path.join(computer.workspace, 'long'.repeat(30));
  await computer.serve();
  expect(await computer.json(['status'])).toMatchObject({ hosted: true });
});

test('the dispatcher refuses the wrong caller and invalid input', async () => {
  await using computer = new Computer();
  await computer.serve();
  await expect(computer.callAs('agent')('chats.rename', { chat: 'a', title: 'b' })).rejects.toMatchObject({
    code: 'forbidden',
  });
  await expect(computer.call('chats.rename', { chat: 'a', title: ' ' })).rejects.toMatchObject({
    code: 'invalid-input',
  });
});

test('failure exits with 1 and wrong usage with 2', async () => {
  await using computer = new Computer();
  expect(await computer.attempt(['show', 'nothing'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: 'afterword: There is no chat nothing.\n',
  });
  expect(await computer.attempt(['list', '--limit', 'many'])).toMatchObject({ status: 2 });
  expect(await computer.attempt(['dance'])).toMatchObject({ status: 2 });
});

test('a reader that stops early, as `head` does, ends a command quietly', async () => {
  await using computer = new Computer().withRecordings();
  await computer.importAll();
  const child = computer.start(['export', '--format', 'jsonl']);
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
});
