import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { releasedCommand } from '#testing/released-build.ts';
import { ClaudeScript } from '../../features/import/testing/claude-script.ts';

/** This version has imported a run of tools with a plan in it, and the released build has joined its account. */
async function sharingRun({ bothImport }) {
  const held = new AsyncDisposableStack();
  const [current, old] = [held.use(new Computer()), held.use(new Computer())];
  old.command = await releasedCommand();
  const session = current.claudeSession();
  new ClaudeScript(session)
    .user('Build')
    .run('make one')
    .call('ExitPlanMode', { plan: '# Plan' })
    .result({ content: 'User has approved your plan.' })
    .run('make two')
    .reply('Built');
  fs.cpSync(path.join(current.home, '.claude'), path.join(old.home, '.claude'), { recursive: true });
  for (const computer of bothImport ? [current, old] : [current]) await computer.importAll();
  const store = path.join(current.home, 'store');
  const { recoveryKey } = await current.json(['sync', 'create', store]);
  await old.run(['sync', 'join', store], { input: recoveryKey });
  const sync = async () => {
    for (const computer of [old, current, old]) await computer.run(['sync']);
  };
  await sync();
  return Object.assign(held, { current, old, sync });
}

const linesIn = async (computer) => (await computer.chats())[0].messages.filter(({ steps }) => steps);
const commandsIn = async (computer) =>
  (await linesIn(computer)).flatMap(({ steps }) =>
    steps.flatMap(({ detail }) => detail.match(/^make.*/) ?? []),
  );

test('a run that both versions imported has each step once after the upgrade', async () => {
  await using pair = await sharingRun({ bothImport: true });
  pair.old.command = pair.current.command;
  await pair.sync();
  for (const computer of [pair.current, pair.old])
    expect(await commandsIn(computer)).toEqual(['make one', 'make two']);
});

test('deleting such a run empties every line that the released build holds of it', async () => {
  await using pair = await sharingRun({ bothImport: true });
  await pair.current.run(['delete', '--message', (await linesIn(pair.current))[0].id, '--yes']);
  await pair.sync();
  expect(await commandsIn(pair.old)).toEqual([]);
});

test('a line that the released build deleted takes its run along at the upgrade', async () => {
  await using pair = await sharingRun({ bothImport: false });
  await pair.old.run(['delete', '--message', (await linesIn(pair.old))[0].id, '--yes']);
  expect(await commandsIn(pair.old)).toEqual(['make two']);
  pair.old.command = pair.current.command;
  expect(await commandsIn(pair.old)).toEqual([]);
  await pair.old.run(['doctor', '--find'], { input: 'make two' });
});
