import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';

test('erasing a folder or a rule says when the backups are out of its reach', async () => {
  await using computer = new Computer();
  computer.claudeSession({ cwd: '/work/tide' }).turn('Hello', 'Hello.');
  await computer.importAll();
  const { id } = await computer.json(['rules', 'add', 'Be brief.']);
  const drive = path.join(computer.home, 'drive');
  fs.mkdirSync(drive);
  await computer.run(['backups', '--folder', drive]);
  fs.renameSync(drive, `${drive}-unplugged`);

  for (const args of [
    ['exclude', '/work/tide', '--erase', '--yes'],
    ['rules', 'remove', id],
  ])
    expect((await computer.attempt(args)).stderr).toContain(`${drive} cannot be reached`);
});

test('an erasure says when nothing is running to take it to the other computers', async () => {
  await using computer = new Computer();
  computer.claudeSession().turn('Hello', 'Hello.').turn('Again', 'Again.').turn('Once more', 'More.');
  await computer.importAll();
  const [{ messages }] = await computer.chats();
  const erase = async (index) =>
    (await computer.attempt(['delete', '--message', messages[index].id, '--yes'])).stderr;
  expect(await erase(5)).not.toContain('afterword sync');
  await computer.run(['sync', 'create', path.join(computer.home, 'store')]);
  expect(await erase(4)).toContain('Run `afterword sync`');
  await computer.serve();
  expect(await erase(3)).not.toContain('afterword sync');
});
