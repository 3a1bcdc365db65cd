import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { toLines } from '#testing/sessions.ts';
import { continued, workFolder } from '../testing/work.ts';

/** A chat, continued in both agents. */
async function continuedChat(computer: Computer) {
  const cwd = workFolder(computer);
  const session = computer.claudeSession({ cwd }).turn('Hello', 'Hi.').turn('The code is "Quokka"', 'Noted.');
  await computer.importAll();
  await computer.serve();
  const [{ messages }] = await computer.chats();
  const ids = messages.map(({ id }) => id);
  const write = async (...args: string[]) => (await continued(computer, [session.id, ...args], cwd)).file;
  const inCodex = await write('--in', 'codex');
  const inClaude = await write('--in', 'claude-code', '--without', ids[0]);
  return { cwd, session, ids, inCodex, inClaude };
}

const holding = async (computer, query) =>
  (await computer.call('handoff.writtenFiles', query)).map((file) => file.path);

function goOnInCodex(file: string) {
  const turn = [
    { type: 'task_started', turn_id: 'own' },
    { type: 'user_message', message: 'And then?' },
  ];
  fs.appendFileSync(file, toLines(turn.map((payload) => ({ type: 'event_msg', payload }))));
}

test('only the written files that hold what would be erased are found', async () => {
  await using computer = new Computer();
  const { cwd, session, ids, inCodex, inClaude } = await continuedChat(computer);
  session.turn('Hello', 'Said again, later.');
  const other = computer
    .claudeSession()
    .turn(fs.readFileSync(inClaude, 'utf8'), 'That only quotes the mark.');
  await computer.run(['import']);
  const later = (await computer.json(['show', session.id])).messages[4].id;

  const both = [inClaude, inCodex];
  for (const query of [{ selection: { chats: [session.id] } }, { folder: cwd }, { text: 'is "quokka"' }])
    expect(await holding(computer, query)).toEqual(both);
  expect(await holding(computer, { selection: { messages: [ids[2]] } })).toEqual(both);
  expect(await holding(computer, { selection: { messages: [ids[0]] } })).toEqual([inCodex]);
  for (const query of [{ selection: { messages: [later], chats: [other.id] } }, { text: 'again, later' }])
    expect(await holding(computer, query)).toEqual([]);
});

test('a script names the files, and removes one that the user went on in only when told to', async () => {
  await using computer = new Computer();
  const { cwd, session, ids, inCodex, inClaude } = await continuedChat(computer);
  const existing = () => [session.file, inCodex, inClaude].map((file) => fs.existsSync(file));
  goOnInCodex(inCodex);

  const { stderr } = await computer.attempt(['delete', '--message', ids[3], '--yes']);
  expect(stderr).toContain(`${inClaude}\n  ${inCodex} (you went on in it)`);
  expect(existing()).toEqual([true, true, true]);
  await computer.run(['forget', '--yes', '--remove-written'], { input: 'Quokka' });
  expect(existing()).toEqual([true, true, false]);
  await computer.run(['exclude', cwd, '--erase', '--yes', '--remove-written', 'all']);
  expect(existing()).toEqual([true, false, false]);
});

test('a file without our mark, or one that has grown since, is not removed', async () => {
  await using computer = new Computer();
  const { session, inCodex, inClaude } = await continuedChat(computer);
  const files = [session.file, inCodex, inClaude].map((file) => ({
    path: file,
    size: fs.statSync(file).size,
  }));
  goOnInCodex(inCodex);
  expect(await computer.call('handoff.removeWritten', { files })).toEqual({
    removed: [inClaude],
    kept: [
      { path: session.file, cause: 'Afterword did not write it.' },
      { path: inCodex, cause: 'It has changed since you were asked.' },
    ],
  });
});

test("a session is found in the folder that the user's shell sent it to", async () => {
  await using computer = new Computer();
  const { session } = await continuedChat(computer);
  const movedRoot = path.join(computer.home, 'profile');
  const { file } = await computer.call('handoff.continue', { chat: session.id, agent: 'codex', movedRoot });
  expect(await holding(computer, { text: 'Quokka' })).toContain(file);
});
