import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Chat } from '#shared/model.ts';
import { Computer } from '#testing/computer.ts';
import { releasedCommand } from '#testing/released-build.ts';
import { backUp, withPassphrase } from '#testing/workspaces.ts';
import { ClaudeScript } from './testing/claude-script.ts';

const SAID = 'To tell you how to proceed, the user said:\n';
const PLAN = 'Implement the following plan:\n\n# Add a queue for jobs';

/** Has the released build import a session with each of its mistakes, and the user edit the chat. */
async function importedByRelease(computer: Computer) {
  const updated = computer.command;
  computer.command = await releasedCommand();
  const session = computer.claudeSession();
  const script = new ClaudeScript(session)
    .user('hi')
    .run()
    .queueTask()
    .queue('enqueue', 'Late')
    .queue('remove');
  script.reply('Seen').queue('remove').turn('<agent-notification>Over', 'Noted');
  script.user('Next').queueTask().queue('enqueue', 'Regretted').queue('remove').reply('Fine').queue('remove');
  script
    .user('Install')
    .call('Bash', { command: 'npm i' })
    .refuse(`${SAID}use pnpm`)
    .run('pnpm i')
    .reply('Installed');
  script
    .user('Clean')
    .call('Bash', { command: 'rm a' })
    .refuse(`${SAID}not that`)
    .run('rm private')
    .reply('Cleaned');
  script.progress({ parentUuid: null }).turn(PLAN, 'Built');
  await computer.importAll();

  const [{ id, messages }]: [Chat] = (await computer.chats()) as [Chat];
  expect(messages.filter(({ undone }) => undone).length).toBeGreaterThan(10);
  for (const words of ['Regretted', 'rm private']) {
    const doomed = messages.find((message) => JSON.stringify(message).includes(words))!;
    await computer.run(['delete', '--message', doomed.id, '--yes']);
  }
  await computer.run(['move', id, 'Halyard']);
  return {
    session,
    before: (await computer.chats())[0] as Chat,
    update: () => void (computer.command = updated),
  };
}

const textsIn = async (computer: Computer) =>
  (await computer.chats()).flatMap(({ messages }) =>
    messages.map(({ text, undone }) => (undone ? `(${text})` : text)),
  );

// oxfmt-ignore
const MENDED = [
  'hi', 'Ran 1 command', 'Late', 'Seen', 'Noted', 'Next', 'Fine', 'Install',
  'Ran 1 command · 1 call not carried out', 'use pnpm', 'Installed',
  'Clean', 'not that', 'Cleaned', PLAN, 'Built',
];

test('a chat of the released build is mended, with its ids, deletions and edits, and a restore leaves it so', async () => {
  await using computer = new Computer();
  const { before, update } = await importedByRelease(computer);
  const backup = await backUp(computer);
  update();
  await computer.run(['import']);
  expect(await textsIn(computer)).toEqual(MENDED);

  const [after] = await computer.chats();
  const lost = before.messages.filter(({ id }) => !after.messages.some((message) => message.id === id));
  expect(lost.map(({ text }) => text.slice(0, 10))).toEqual(['{"task_id"', '<agent-not', '{"task_id"']);
  expect(after).toMatchObject({ id: before.id, project: 'Halyard', title: 'Add a queue for jobs' });

  await computer.run(['restore', backup, '--yes'], withPassphrase);
  expect(await textsIn(computer)).toEqual(MENDED);
});

test('a computer without the files is mended by sync, and brings nothing back while it is not updated', async () => {
  await using first = new Computer();
  await using second = new Computer();
  const { session, update } = await importedByRelease(first);
  const updated = second.command;
  second.command = first.command;
  const store = path.join(first.home, 'store');
  const { recoveryKey } = await first.json(['sync', 'create', store]);
  await second.run(['sync', 'join', store], { input: recoveryKey });
  const syncBoth = async () => {
    for (const computer of [first, second, first]) await computer.run(['sync', 'now']);
  };

  update();
  await first.run(['import']);
  await second.run(['rename', session.id, 'Mine']);
  await syncBoth();
  expect(await textsIn(first)).toEqual(MENDED);

  second.command = updated;
  fs.rmSync(session.file);
  await syncBoth();
  for (const computer of [first, second]) {
    expect(await textsIn(computer)).toEqual(MENDED);
    expect(await computer.chats()).toMatchObject([{ title: 'Mine' }]);
  }
});

test('a chat whose file is gone gets a title that says something', async () => {
  await using computer = new Computer();
  const updated = computer.command;
  computer.command = await releasedCommand();
  const session = computer.claudeSession().turn(PLAN, 'Built');
  await computer.importAll();
  fs.rmSync(session.file);
  computer.command = updated;
  expect(await computer.chats()).toMatchObject([{ title: 'Add a queue for jobs' }]);
});
