import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';

test('a note is filed by its folder, found by search, and gone from the disk once its folder is erased', async () => {
  await using computer = new Computer();
  const { file } = computer.claudeSession({ cwd: '/work/tide/src' }).turn('Hello', 'Hello.');
  const memory = path.join(file, '../../-work-tide/memory');
  fs.mkdirSync(memory, { recursive: true });
  fs.writeFileSync(path.join(memory, 'quokka.md'), 'The quokka service retries twice.');
  await computer.run(['link', '/work/tide', 'Tide']);
  await computer.importAll();
  const findQuokka = async () => (await computer.attempt(['doctor', '--find'], { input: 'quokka' })).status;

  expect(await computer.json(['notes'])).toMatchObject([
    { source: 'claude-code', folder: '/work/tide', name: 'quokka.md', project: 'Tide' },
  ]);
  expect(await computer.json(['projects'])).toMatchObject([{ name: 'Tide', chats: 1, notes: 1 }]);
  expect(await computer.run(['search', 'quokka'])).toContain('retries twice');
  expect(await findQuokka()).toBe(1);

  await computer.run(['exclude', '/work/tide', '--erase', '--yes']);
  await computer.run(['include', '/work/tide']);
  await computer.run(['import', '--recheck']);
  expect(await computer.json(['notes'])).toEqual([]);
  expect(await computer.chats()).toEqual([]);
  expect(await findQuokka()).toBe(0);
});
