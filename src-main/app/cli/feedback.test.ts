import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DAY_MS } from '#shared/days.ts';
import { Computer } from '#testing/computer.ts';

test('on a new workspace, commands say how things stand and what to do next', async () => {
  await using computer = new Computer();
  const told = async (...args) => {
    const { status, stdout, stderr } = await computer.attempt(args, { input: 'made up' });
    expect([status, stdout]).toEqual([0, '']);
    return stderr;
  };
  expect(await told('search', 'pool')).toContain('afterword agents enable');
  expect(await told('unlock')).toContain('has no passphrase');
  expect(await told('agents', 'enable', 'codex', '--window', 'all')).toMatch(
    /^Codex is on: every saved session.\n.*afterword import/,
  );
  expect(await computer.run(['doctor'])).toContain('afterword recovery-key');
});

test('an agent whose folder is missing says so', async () => {
  await using computer = new Computer();
  await computer.run(['agents', 'enable', 'codex']);
  const sentence = `${path.join(computer.home, '.codex')} is not on this computer`;
  expect((await computer.attempt(['import'])).stderr).toContain(sentence);
  expect(await computer.run(['doctor'])).toContain(sentence);
});

test.each([
  [['rename', 'abc', ' '], 'The title must not be empty.'],
  [['move', 'abc', 'x'.repeat(120)], 'The project must have at most 100 characters.'],
  [
    ['list', '--until', 'whenever'],
    '“whenever” is not a time. Give one such as 7d, yesterday or 2027-03-01.',
  ],
  [['backups', '--keep', '9999'], '“keep” must be at most 100.'],
])('a value out of bounds gets a plain sentence: %j', async (args, sentence) => {
  await using computer = new Computer();
  expect(await computer.attempt(args)).toMatchObject({ status: 2, stderr: `afterword: ${sentence}\n` });
});

test('`list` takes the times that `digest` takes, and `digest` the folders that `rules` takes', async () => {
  await using computer = new Computer();
  computer.claudeSession({ cwd: computer.home }).turn('Mend the sail', 'Done.');
  computer.claudeSession({ at: Date.now() - 20 * DAY_MS }).turn('Tar the hull', 'Done.');
  await computer.importAll();
  const listed = async (...args) => (await computer.json(['list', ...args])).map(({ title }) => title);
  expect(await listed('--since', 'yesterday', '--until', 'today')).toEqual(['Mend the sail']);
  expect(await listed('--since', '30d', '--until', '7d')).toEqual(['Tar the hull']);
  expect(await computer.json(['digest', '--since', '30d', '--project', '.'])).toMatchObject({
    projects: [{ chats: [{ title: 'Mend the sail' }] }],
  });
});

test('a change is made even if nobody reads its preview', async () => {
  await using computer = new Computer();
  const child = computer.start(['connect', 'claude-code', 'codex', '--yes']);
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(fs.readFileSync(path.join(computer.home, '.claude/settings.json'), 'utf8')).toContain(
    'UserPromptSubmit',
  );
  expect(fs.readFileSync(path.join(computer.home, '.codex/config.toml'), 'utf8')).toContain('afterword');
});

test('a backup replaces an earlier backup, and any other file only when told to', async () => {
  await using computer = new Computer();
  const file = path.join(computer.home, 'notes.txt');
  const backUp = (...flags) => computer.attempt(['backup', file, ...flags], { input: 'short' });
  fs.writeFileSync(file, 'precious');
  expect(await backUp()).toMatchObject({ status: 2, stderr: expect.stringContaining('add --yes') });
  expect(fs.readFileSync(file, 'utf8')).toBe('precious');
  expect(await backUp('--yes')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('could be guessed'),
  });
  expect(await backUp()).toMatchObject({ status: 0 });
});

test('a script replaces a backup only if nothing is lost by that', async () => {
  await using computer = new Computer();
  await using newComputer = new Computer();
  for (const prompt of ['Mend the sail', 'Tar the hull']) computer.claudeSession().turn(prompt, 'Done.');
  await computer.importAll();
  const file = path.join(computer.home, 'nightly.age');
  const backUp = (from: Computer, input = 'the usual passphrase') =>
    from.attempt(['backup', file], { input });
  const refusal = (reason) => ({ status: 2, stderr: expect.stringContaining(reason) });
  await backUp(computer);
  const first = fs.readFileSync(file);
  expect(await backUp(computer, 'another passphrase')).toMatchObject(refusal('does not open'));
  expect(await backUp(newComputer)).toMatchObject(refusal('chats that this workspace lacks'));
  expect(fs.readFileSync(file)).toEqual(first);

  await computer.run(['delete', '--chat', (await computer.json(['list']))[0].id, '--yes']);
  expect(await backUp(computer)).toMatchObject({ status: 0 });
});

test('chats and projects can be arranged without the window', async () => {
  await using computer = new Computer();
  computer.claudeSession().turn(`Deploy with password=${randomBytes(12).toString('hex')}`, 'Done.');
  await computer.importAll();
  const [{ id }] = await computer.json(['list']);
  await computer.run(['move', id, 'Shop']);
  await computer.run(['pin', id]);
  await computer.run(['archive', id]);
  await computer.run(['archive', id, '--undo']);
  await computer.run(['projects', 'rename', 'shop', 'Store']);
  await computer.run(['projects', 'private', 'STORE']);
  expect(await computer.json(['list'])).toMatchObject([{ project: 'Store', pinned: true, archived: false }]);
  expect(await computer.json(['projects'])).toMatchObject([{ name: 'Store', private: true }]);
  expect(await computer.run(['secrets'])).toMatch(new RegExp(`^${id} .*Password`));

  expect((await computer.attempt(['projects', 'remove', 'Store'])).stderr).toContain('stay private');
  await computer.run(['projects', 'remove', 'Store', '--yes']);
  expect(await computer.json(['list'])).toMatchObject([{ project: null }]);
});

test.runIf(process.platform === 'linux')('`app` fails and says so when the window ends at once', async () => {
  await using computer = new Computer();
  fs.symlinkSync('/bin/false', path.join(computer.home, 'electron'));
  Object.assign(computer.env, { DISPLAY: 'none', ELECTRON_OVERRIDE_DIST_PATH: computer.home });
  expect(await computer.attempt(['app'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('The window ended at once'),
  });
});
