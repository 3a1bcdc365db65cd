import fs from 'node:fs';
import path from 'node:path';
import { beginTurn, fakeProgram, lineToRun, workFolder } from '../src-main/features/handoff/testing/work.ts';
import { expect, seriousAxeFindings, test } from './support/app.ts';
import { answerPickers } from './support/window.ts';

const rollouts = (home: string) =>
  fs.globSync(path.join(home, '.codex/sessions/**/*.jsonl')).map((file) => fs.readFileSync(file, 'utf8'));

test('the preview shows what goes, and a terminal opens on the ticked messages', async ({
  computer,
  launch,
}) => {
  test.skip(process.platform !== 'linux', 'Only on Linux can a script take the place of the terminal.');
  const cwd = workFolder(computer, "Kim's boat");
  const seen = path.join(computer.home, 'seen');
  fakeProgram(computer, 'xdg-terminal-exec', 'exec "$@"');
  fakeProgram(computer, 'codex', `echo "$PWD|$*" > '${seen}'`);
  // As with most installations, only the user's shell knows where the agent is.
  fs.writeFileSync(path.join(computer.home, '.profile'), `PATH='${computer.env.PATH}'`);
  const session = computer
    .claudeSession({ cwd })
    .turn('Mend the sail', 'Mended.')
    .turn('My quokka is ill', 'Oh.');
  await computer.importAll();
  const { page } = await launch();
  await page.getByText('Mend the sail').first().click();
  beginTurn(session, 'Hoist it', 'hoist --main', 'Halfway up');

  await page.getByRole('button', { name: 'Continue in Codex' }).click();
  const dialog = page.getByRole('dialog', { name: 'Continue in Codex' });
  await expect(dialog.getByRole('checkbox')).toHaveCount(6);
  await expect(dialog).toContainText('80,000 tokens');
  await dialog.getByText('My quokka is ill').click();
  await expect(dialog.getByRole('checkbox', { name: /quokka/ })).not.toBeChecked();
  expect(await seriousAxeFindings(page)).toEqual([]);
  expect(rollouts(computer.home)).toEqual([]);

  await dialog.getByRole('button', { name: 'Open in terminal' }).click();
  await expect(dialog).toBeHidden();
  const [rollout, another] = rollouts(computer.home);
  const { id } = JSON.parse(rollout.split('\n')[0]).payload;
  await expect.poll(() => fs.existsSync(seen) && fs.readFileSync(seen, 'utf8')).toBe(`${cwd}|resume ${id}\n`);
  expect(rollout).toContain('Halfway up');
  expect(rollout).not.toContain('quokka');
  expect(another).toBeUndefined();
});

test('nothing goes unseen, a change of branch is named, and two clicks write one session', async ({
  computer,
  launch,
}) => {
  const cwd = workFolder(computer);
  fs.mkdirSync(path.join(cwd, '.git'));
  fs.writeFileSync(path.join(cwd, '.git/HEAD'), 'ref: refs/heads/main\n');
  const session = computer.claudeSession({ cwd });
  session.append([
    session.record({
      type: 'user',
      message: { role: 'user', content: 'Mend the sail' },
      gitBranch: 'fix/sail',
    }),
  ]);
  session.turn('Go on', 'Mended.');
  await computer.importAll();
  const { page } = await launch();
  await page.getByText('Mend the sail').first().click();
  await page.getByRole('button', { name: 'Continue in Codex' }).click();
  const dialog = page.getByRole('dialog', { name: 'Continue in Codex' });
  await expect(dialog).toContainText('was on the branch fix/sail, and its folder is now on main');

  session.turn('My quokka is ill', 'Oh.');
  await dialog.getByRole('button', { name: 'Copy command' }).click();
  await expect(dialog).toContainText('The chat has changed');
  await expect(dialog.getByRole('checkbox', { name: /quokka/ })).toBeChecked();
  expect(rollouts(computer.home)).toEqual([]);

  await dialog.getByRole('button', { name: 'Copy command' }).dblclick();
  await expect(dialog).toContainText('codex resume');
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  expect(rollouts(computer.home)).toHaveLength(1);
});

test('a slow double click leaves open the dialog that it opened, and a single click beside it closes it', async ({
  computer,
  launch,
}) => {
  computer.claudeSession({ cwd: workFolder(computer) }).turn('Mend the sail', 'Mended.');
  await computer.importAll();
  const { page } = await launch();
  await page.getByText('Mend the sail').first().click();
  const dialog = page.getByRole('dialog', { name: 'Continue in Codex' });
  const copy = dialog.getByRole('button', { name: 'Copy command' });

  await page.getByRole('button', { name: 'Continue in Codex' }).click();
  await expect(copy).toBeEnabled();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await copy.click();
  await expect(dialog).toContainText('codex resume');

  await page.mouse.click(5, 300);
  await expect(dialog).toBeHidden();
});

test('the same agent gets a plain resume to copy', async ({ computer, launch }) => {
  const cwd = workFolder(computer);
  const session = computer.claudeSession({ cwd }).turn('Mend the sail', 'Mended.');
  await computer.importAll();
  const { app, page } = await launch();
  await page.getByText('Mend the sail').first().click();
  await page.getByRole('button', { name: 'Continue in Claude Code' }).click();
  await expect(page.getByRole('dialog')).toContainText('resumes its own session');
  await page.getByRole('button', { name: 'Copy command' }).click();
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe(lineToRun(cwd, `claude --resume ${session.id}`));
});

test('an agent that takes no session gets a prompt to paste', async ({ computer, launch }) => {
  computer.claudeSession({ cwd: workFolder(computer) }).turn('Mend the sail', 'Mended.');
  await computer.withRecordings(['pi']).importAll();
  const { app, page } = await launch();
  await page.getByText('Mend the sail').first().click();
  await page.getByRole('button', { name: 'Continue in another agent' }).click();
  await expect(page.getByRole('menuitem')).toHaveText(['pi', 'Gemini CLI', 'opencode', 'Copilot CLI']);
  await page.getByRole('menuitem', { name: 'Gemini CLI' }).click();
  await page.getByRole('button', { name: 'Copy prompt', exact: true }).click();
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/Agent \S+:\n> Mended\./);
  await expect(page.getByRole('dialog')).toContainText('&& gemini');
});

test("the session goes where the user's shell keeps the agent's folder", async ({ computer, launch }) => {
  test.skip(process.platform === 'win32', 'There the app has the same variables as the shell.');
  const cwd = workFolder(computer);
  const root = workFolder(computer, 'moved');
  fs.writeFileSync(path.join(computer.home, '.profile'), `echo Welcome; export CODEX_HOME='${root}'`);
  computer.claudeSession({ cwd }).turn('Mend the sail', 'Mended.');
  await computer.importAll();
  const { page } = await launch();
  await page.getByText('Mend the sail').first().click();
  await page.getByRole('button', { name: 'Continue in Codex' }).click();
  await page.getByRole('button', { name: 'Copy command' }).click();
  await expect(page.getByRole('dialog')).toContainText(`CODEX_HOME=${root} codex resume`);
  expect(fs.globSync(path.join(root, 'sessions/**/*.jsonl'))).toHaveLength(1);
});

test('a missing folder has a way forward, and the new chat links to the old', async ({
  computer,
  launch,
}) => {
  const cwd = workFolder(computer);
  computer.claudeSession({ cwd: '/nowhere/halyard' }).turn('Mend the sail', 'Mended.');
  await computer.importAll();
  const { app, page } = await launch();
  await answerPickers(app, cwd);
  await page.getByText('Mend the sail').first().click();
  await page.getByRole('button', { name: 'Continue in Claude Code' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('There is no folder /nowhere/halyard');
  await expect(dialog.getByRole('button', { name: 'Copy command' })).toBeDisabled();

  await dialog.getByRole('button', { name: 'Choose a folder' }).click();
  await dialog.getByRole('button', { name: 'Copy command' }).click();
  const command = await dialog.getByText('claude --resume').textContent();
  await dialog.getByRole('button', { name: 'Close' }).click();
  computer.claudeSession({ cwd, id: command.split(' ').at(-1), at: Date.now() }).turn('Hoist it', 'Hoisted.');

  await page.getByRole('button', { name: 'Open the latest' }).click();
  await expect(page.getByRole('button', { name: '2 sessions' })).toBeVisible();
  await expect(page.getByText('Hoisted.')).toBeVisible();
  await expect(page.getByText('Mended.')).toHaveCount(1);
});
