import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DAY_MS } from '#shared/days.ts';
import { expect, seriousAxeFindings, test } from '#testing/app.ts';
import type { Computer } from '#testing/computer.ts';
import { answerPickers, choose, openRow, openSettings, press, readClipboard } from '#testing/window.ts';
import { ClaudeScript } from '../src-main/features/import/testing/claude-script.ts';

function fixTheQueue(computer: Computer) {
  return new ClaudeScript(computer.claudeSession({ cwd: computer.home }))
    .user('Fix the queue')
    .fail('npm test', 'TypeError: <b>queue</b> is undefined')
    .reply('It was never given a value', 'tool_use')
    .edit('queue.ts', 'let queue;', 'const queue = new PriorityQueue();')
    .run('npm test')
    .run('git commit -am "Start the queue"', '[main 1a2b3c4] Start the queue')
    .reply('The queue now starts empty');
}

test('edits and errors are offered at first, shown in the fold, and erased on switching off', async ({
  computer,
  launch,
}) => {
  fixTheQueue(computer);
  const { page } = await launch();
  await page.getByText('Keep edits and errors').click();
  await expect(page.getByRole('switch', { name: 'Keep edits and errors' })).toBeChecked();
  await press(page, 'Import my sessions');
  await openRow(page, 'Fix the queue');

  await press(page, 'Ran 1 command, 1 failed');
  await expect(page.getByRole('group', { name: 'Error' })).toHaveText('TypeError: <b>queue</b> is undefined');
  await press(page, '1a2b3c4 Start the queue');
  await expect(page.getByRole('insertion')).toHaveText('const queue = new PriorityQueue();');
  await expect(page.locator('ins .hljs-keyword').first()).toHaveText('const');
  expect(await seriousAxeFindings(page)).toEqual([]);

  await page.keyboard.press('/');
  await page.getByRole('combobox', { name: 'Search chats and notes' }).fill('in:errors TypeError');
  await expect(page.getByRole('treeitem')).toContainText(/Worked next.?edited queue\.ts.?\$ npm test/);

  await openSettings(page, 'Agents');
  await page.getByRole('region', { name: 'Claude Code' }).getByText('Keep edits and errors').click();
  await press(page, 'Erase');
  await expect(page.getByText('Erased the diffs and errors of 2 steps')).toBeVisible();
  expect(JSON.stringify(await computer.chats())).not.toMatch(/PriorityQueue|TypeError/);
});

test('a changed file shows the chat behind each line', async ({ computer, launch }) => {
  fixTheQueue(computer);
  fs.writeFileSync(
    path.join(computer.home, 'queue.ts'),
    '// By hand\n  const queue = new PriorityQueue();\n',
  );
  await computer.run(['agents', 'enable', 'claude-code', '--keep', 'work']);
  const { page } = await launch();
  await openRow(page, 'Fix the queue');
  await press(page, 'queue.ts');
  const changes = page.getByRole('region', { name: 'Changes' });
  await press(page, 'Line 1: no chat');
  await expect(changes).toContainText('No chat is known to have made this line');
  await press(page, 'Line 2: Fix the queue');
  expect(await seriousAxeFindings(page)).toEqual([]);
  await changes.getByText('It was never given a value').click();
  await expect(page.getByRole('insertion')).toBeVisible();
});

test('a file that is gone still has its changes, and each opens on its own edit', async ({
  computer,
  launch,
}) => {
  const script = new ClaudeScript(computer.claudeSession({ cwd: computer.home }))
    .user('Rename the queue')
    .reply('It is **called** `jobs` now', 'tool_use');
  for (let other = 0; other < 12; other++) script.edit(`src/caller-${other}.ts`, 'queue.a();', 'jobs.a();');
  script.edit('src/jobs/store.ts', 'let queue;', 'let jobs = [];').reply('And its size', 'tool_use');
  script.edit('src/jobs/store.ts', 'let queued;', 'let size;').reply('Renamed.');
  await computer.run(['agents', 'enable', 'claude-code', '--keep', 'work']);
  const { page } = await launch();
  await openRow(page, 'Rename the queue');
  await press(page, '13 files changed');
  await choose(page, 'store.ts · src/jobs/');

  await expect(page.getByText('Only its changes are shown')).toBeVisible();
  const changes = page.getByRole('region', { name: 'Changes' });
  await expect(changes.getByRole('button')).toHaveText([
    /^Rename the queue.*You Rename the queueEdited the file And its size$/,
    'Edited the file It is called jobs now',
  ]);
  await changes.getByText('It is called jobs now').click();
  await expect(page.getByRole('insertion').filter({ hasText: 'let jobs' })).toBeInViewport();
});

test('the digest reaches back a year', async ({ computer, launch }) => {
  computer.claudeSession({ at: Date.now() - 200 * DAY_MS }).turn('Mend the sail', 'Mended.');
  await computer.importAll();
  const { page } = await launch();
  await press(page, 'Digest');
  await expect(page.getByText('No chat was active in that time')).toBeVisible();
  await page.getByRole('button', { name: /Time$/ }).click();
  await page.getByRole('option', { name: 'Past year' }).click();
  await expect(page.getByRole('heading', { name: /^Mend the sail/ })).toBeVisible();
});

test('a long digest keeps its place while a chat opens beside it, and closes', async ({
  computer,
  launch,
}) => {
  for (let day = 0; day < 40; day++)
    computer
      .claudeSession({ at: Date.now() - (50 - day) * 3_600_000 })
      .turn(`Mend sail ${day}`, 'It is mended. '.repeat(20));
  await computer.importAll();
  const { page } = await launch();
  await press(page, 'Digest');
  const entry = page.getByRole('button', { name: 'Mend sail 25', exact: true });
  await entry.evaluate((button) => button.scrollIntoView());
  await entry.click();
  await page.getByRole('article').first().waitFor();
  await expect(entry).toBeInViewport();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('article')).toHaveCount(0);
  await expect(entry).toBeInViewport();
});

test('the digest, a page for a colleague, and a secret that the agent saw', async ({ computer, launch }) => {
  const token = `ghp_${randomBytes(60).toString('base64').replace(/\W/g, '').slice(0, 36)}`;
  fixTheQueue(computer)
    .user('Look at the settings')
    .run('cat .env', `GH=${token}`)
    .reply('Shall I rotate it?');
  await computer.importAll();
  const { app, page } = await launch();
  await press(page, 'Secrets');
  await expect(page.getByText('in the output of cat .env')).toBeVisible();

  await press(page, 'Digest');
  await expect(page.getByText('1a2b3c4 Start the queue')).toBeVisible();
  expect(await seriousAxeFindings(page)).toEqual([]);
  await press(page, 'Copy as Markdown');
  await expect.poll(() => readClipboard(app)).toContain('**Left open:** Shall I rotate it?');

  await page.getByRole('heading').getByRole('button', { name: 'Fix the queue' }).click();
  await press(page, 'Chat actions');
  await page.getByRole('menuitem', { name: 'Export…' }).click();
  await page.getByText('Web page').click();
  await page.getByRole('dialog').getByText('Look at the settings').click();
  const file = path.join(computer.home, 'chat.html');
  await answerPickers(app, file);
  await press(page, 'Export…');
  await expect(page.getByText('Exported 1 chat')).toBeVisible();
  expect(fs.readFileSync(file, 'utf8').match(/never given a value|Look at the settings/g)).toEqual([
    'never given a value',
  ]);
});
