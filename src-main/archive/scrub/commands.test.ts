import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { SECRET_MARK } from '#shared/model.ts';
import { Computer } from '#testing/computer.ts';
import { canMount, smallDisk } from '#testing/disks.ts';
import { rareWord } from '#testing/on-disk.ts';
import { addChats, archivedChat, flipByte, killOnFile, leftOnDisk, textsOf } from '#testing/workspaces.ts';

const WORD = rareWord();
const regretted = archivedChat('a', ['Hello', `It is ${WORD}`]);
const deletion = ['delete', '--message', 'a/1', '--yes'];

const filler = (megabytes: number) =>
  archivedChat(
    'filler',
    Array.from({ length: megabytes * 100 }, (_, index) => `ballast${index} `.repeat(900)),
  );

test.each(['afterword.draft.db', 'words.draft.db'])(
  'a scrub that is killed as it writes %s is completed by the next command',
  async (draft) => {
    await using computer = new Computer();
    await addChats(computer, regretted, filler(8));
    const before = await textsOf(computer);

    await killOnFile(computer, deletion, draft);
    expect(leftOnDisk(computer, [WORD])).toEqual([WORD]);

    expect(await textsOf(computer)).toEqual({ ...before, a: ['Hello'] });
    expect(leftOnDisk(computer, [WORD])).toEqual([]);
    expect(await computer.json(['search', 'ballast799'])).toHaveLength(1);
  },
);

test.runIf(canMount)('with no room for a scrub, the text is out of sight and the room is named', async () => {
  await using computer = new Computer();
  using disk = await smallDisk(computer);
  await addChats(computer, regretted);
  disk.fill({ leaving: 1_700_000 });

  const { status, stderr } = await computer.attempt(deletion);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/is recorded.*needs \d+ MB of free space/)]);
  expect(await textsOf(computer)).toEqual({ a: ['Hello'] });
  expect(await computer.json(['search', WORD])).toEqual([]);
  expect((await computer.attempt(['doctor', '--find'], { input: WORD })).status).toBe(1);

  disk.free();
  await computer.run(['doctor', '--find'], { input: WORD });
});

test.each([
  ['missing', (file: string) => fs.rmSync(file)],
  ['cut short', (file: string) => fs.truncateSync(file, 20_000)],
  ['altered', (file: string) => flipByte(file, 16_384 + 100)],
])('a word index that is %s is built anew', async (_, harm) => {
  await using computer = new Computer();
  await addChats(computer, regretted);
  const index = path.join(computer.workspace, 'words.db');

  harm(index);
  expect(await computer.json(['search', WORD])).toHaveLength(1);
  harm(index);
  expect(await computer.run(['doctor'])).toMatch(/Word index +Intact/);
  expect(await computer.json(['status'])).toMatchObject({ state: 'unlocked' });
});

test('forget reaches every letter case, in titles, folders, branches and former project names', async () => {
  await using computer = new Computer();
  const [title, upper] = [`Z${WORD.slice(1)} login`, `Z${WORD.slice(1)}`.toUpperCase()];
  const cwd = path.join(computer.home, upper);
  fs.mkdirSync(cwd);
  const session = computer
    .claudeSession({ cwd })
    .turn('Log in', `With **${upper.slice(0, 5)}**${upper.slice(5)}`);
  session.append([
    { type: 'custom-title', customTitle: title, sessionId: session.id },
    session.record({ type: 'user', message: { role: 'user', content: 'Go on' }, gitBranch: `fix/${upper}` }),
  ]);
  await computer.run(['link', cwd, title]);
  await computer.importAll();
  await computer.run(['projects', 'rename', title, 'Router']);

  await computer.run(['forget', '--yes'], { input: upper.toLowerCase() });
  await computer.run(['import', '--recheck']);

  expect(await computer.chats()).toMatchObject([{ title: `${SECRET_MARK} login`, project: 'Router' }]);
  expect(leftOnDisk(computer, [WORD, WORD.toUpperCase()])).toEqual([]);
});

test('a title that only shares a word with a deleted message stays, unless it is asked for', async () => {
  await using computer = new Computer();
  const session = computer.claudeSession().turn('Hello', 'It is that one').turn('And', 'Also that one');
  session.append([{ type: 'custom-title', customTitle: 'Fix that router', sessionId: session.id }]);
  await computer.importAll();
  const [{ messages }] = await computer.chats();

  const { stderr } = await computer.attempt(['delete', '--message', messages[1].id, '--yes']);
  expect(stderr).toContain('“Fix that router” stays');
  expect(await computer.chats()).toMatchObject([{ title: 'Fix that router' }]);

  await computer.run(['delete', '--message', messages[3].id, '--titles', '--yes']);
  await computer.run(['import', '--recheck']);
  expect(await computer.chats()).toMatchObject([{ title: 'Hello' }]);
});

test('signing out with Clear leaves no text and no project name', async () => {
  await using computer = new Computer();
  const [project, title] = [rareWord(), rareWord()];
  await addChats(computer, { ...regretted, project });
  await computer.run(['link', computer.home, project]);
  await computer.run(['rename', 'a', title]);
  await computer.run(['backups', '--now']);
  await computer.run(['sync', 'create', 'vault']);

  await computer.run(['sync', 'sign-out', '--clear', '--yes']);

  expect(leftOnDisk(computer, [WORD, project, title])).toEqual([]);
  for (const input of [WORD, project]) await computer.run(['doctor', '--find'], { input });
});
