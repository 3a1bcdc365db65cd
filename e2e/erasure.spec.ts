import fs from 'node:fs';
import type { Page } from '@playwright/test';
import { ClaudeScript } from '../src-main/features/import/testing/claude-script.ts';
import { expect, seriousAxeFindings, test } from './support/app.ts';
import type { Computer } from './support/computer.ts';
import { addChats, archivedChat, queryDirectly, textsOf } from './support/workspaces.ts';

const WORD = 'quokkamarzipan';

async function importVaultChat(computer: Computer) {
  const session = computer
    .claudeSession()
    .turn('Set up the vault', 'What is its password?')
    .turn(`It is \`${WORD}\`, as on staging`, `The vault opened with ${WORD}.`);
  await computer.importAll();
  return session;
}

async function openVaultChat(page: Page) {
  await page.getByText('Set up the vault').first().click();
  await expect(page.getByRole('article')).toHaveCount(4);
}

async function askToDeleteMessage(page: Page, text: string) {
  const message = page.getByRole('article').filter({ hasText: text });
  await message.hover();
  await message.getByRole('button', { name: 'Message actions' }).click();
  await page.getByRole('menuitem', { name: 'Delete…' }).click();
  return page.getByRole('alertdialog', { name: 'Delete this message?' });
}

const isFound = async (computer: Computer, input: string) =>
  (await computer.attempt(['doctor', '--find'], { input })).status === 1;

test('a message can be deleted, brought back, and is erased for good by quitting', async ({
  computer,
  launch,
}) => {
  const session = await importVaultChat(computer);
  const { app, page, close } = await launch();
  await app.evaluate(({ shell }) => {
    shell.showItemInFolder = (file) => (process.env.SHOWN = file);
  });
  await openVaultChat(page);
  const hits = () => computer.json(['search', 'staging']);

  const dialog = await askToDeleteMessage(page, 'staging');
  await expect(dialog).toContainText(/as on staging.*already sent to a model/);
  await dialog.getByRole('button', { name: "Show the agent's own file" }).click();
  await expect.poll(() => app.evaluate(() => process.env.SHOWN)).toBe(session.file);
  expect(await seriousAxeFindings(page)).toEqual([]);
  await dialog.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page.getByRole('article')).toHaveCount(3);

  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByText(/^Restored 1 /)).toBeVisible();
  await expect(page.getByRole('article')).toHaveCount(4);
  expect(await hits()).toHaveLength(1);
  expect(await isFound(computer, 'as on staging')).toBe(true);

  await (await askToDeleteMessage(page, 'staging')).getByRole('button', { name: 'Delete for good' }).click();
  await expect(page.getByRole('button', { name: 'Undo' })).toBeVisible();
  expect(await hits()).toEqual([]);
  await close();
  await computer.run(['import', '--recheck']);
  expect(await isFound(computer, 'as on staging')).toBe(false);
});

test('selected text is shown everywhere it occurs, then removed now and later', async ({
  computer,
  launch,
}) => {
  const session = await importVaultChat(computer);
  const { page } = await launch();
  await openVaultChat(page);

  await page.getByRole('article').getByText(WORD, { exact: true }).selectText();
  await page.getByRole('button', { name: 'Remove everywhere…' }).click();
  const dialog = page.getByRole('alertdialog', { name: 'Remove everywhere' });
  await expect(dialog.getByRole('list', { name: 'Occurrences' }).getByRole('listitem')).toContainText([
    'The vault opened with',
    'as on staging',
  ]);
  expect(await seriousAxeFindings(page)).toEqual([]);
  await dialog.getByRole('button', { name: 'Remove for good' }).click();
  await expect(page.getByRole('article').last()).toContainText('opened with [secret removed]');

  session.turn(`Try ${WORD} again`, 'Done.');
  await expect(page.getByRole('article').filter({ hasText: 'again' })).toContainText('[secret removed]');
  await expect(page.locator('body')).not.toContainText(WORD);
  expect(await isFound(computer, WORD)).toBe(false);
});

test('the Secrets screen lists what to rotate, and remembers the ticks', async ({ computer, launch }) => {
  const tail = 'x7Kq2Lm9Zt4Rw8Yb3Nc6Vd1Fg5Hj0PsAe2Ui';
  computer.claudeSession().turn('Push the release', `I used ${['ghp', tail].join('_')}.`);
  const swept = computer
    .claudeSession()
    .turn('Migrate the ledger', `See postgres://app:${tail}@db.internal/ledger`);
  await computer.importAll();
  fs.rmSync(swept.file);
  const { page } = await launch();
  await page.getByRole('button', { name: 'Secrets' }).click();

  const rows = page.getByRole('list', { name: 'Removed secrets' }).getByRole('listitem');
  const token = rows.filter({ hasText: 'GitHub token' });
  await expect(token).toContainText("Still in the agent's file");
  await expect(rows.filter({ hasText: 'Migrate the ledger' })).toContainText("No agent's file here");
  await expect(page.locator('body')).not.toContainText(tail);
  expect(await seriousAxeFindings(page)).toEqual([]);

  await token.getByRole('checkbox').press('Space');
  await page.reload();
  await page.getByRole('button', { name: 'Secrets' }).click();
  await expect(page.getByRole('heading', { name: '1 secret to rotate' })).toBeVisible();
  await token.getByRole('button', { name: /GitHub token/ }).click();
  await expect(page.getByRole('article').last()).toContainText('I used [secret removed]');
});

test("the dialog lets the user decide on a title that is not the message's", async ({ computer, launch }) => {
  const session = await importVaultChat(computer);
  await computer.run(['rename', session.id, 'Set up the vault, at last']);
  const { page } = await launch();
  await openVaultChat(page);

  const dialog = await askToDeleteMessage(page, 'staging');
  await dialog.getByText('Also erase the title “Set up the vault, at last”').click();
  await dialog.getByRole('button', { name: 'Delete for good' }).click();

  await expect(page.getByRole('article')).toHaveCount(3);
  await expect(page.locator('body')).not.toContainText('at last');
});

test('what newer rules find in stored chats waits for a decision', async ({ computer, launch }) => {
  await addChats(computer, archivedChat('a', ['Log in', 'Tundra88xq', 'Otter2031x']));
  queryDirectly(computer, "UPDATE messages SET text = 'Set DB_PASSWORD=' || text WHERE id != 'a/0'");
  queryDirectly(computer, "DELETE FROM settings WHERE name = 'redaction-version'");
  const { page } = await launch();
  await page.getByRole('button', { name: 'Secrets' }).click();
  await page.getByRole('button', { name: 'Review…' }).click();

  const rows = page.getByRole('list', { name: 'Possible secrets' }).getByRole('listitem');
  await expect(rows).toHaveCount(2);
  expect(await seriousAxeFindings(page)).toEqual([]);
  await rows.filter({ hasText: 'Tundra88xq' }).getByRole('button', { name: 'Keep' }).click();
  await rows.filter({ hasText: 'Otter2031x' }).getByRole('button', { name: 'Remove' }).click();

  await expect(page.getByText('Nothing is left to decide.')).toBeVisible();
  expect(await textsOf(computer)).toEqual({
    a: ['Log in', 'Set DB_PASSWORD=Tundra88xq', 'Set DB_PASSWORD=[secret removed]'],
  });
});

test('the dialog says that a line of tool work takes the rest of its run along', async ({
  computer,
  launch,
}) => {
  new ClaudeScript(computer.claudeSession())
    .user('Set up the vault')
    .run('make one')
    .call('ExitPlanMode', { plan: 'The plan' })
    .result()
    .run('make two')
    .run('make three')
    .reply('Built');
  await computer.importAll();
  const { page } = await launch();
  await page.getByText('Set up the vault').first().click();
  const dialog = await askToDeleteMessage(page, 'Ran 2 commands');
  await expect(dialog).toContainText('Also erased: 1 other line of the same run of tools.');
  await dialog.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page.getByRole('article')).toContainText(['Set up the vault', 'The plan', 'Built']);
  await expect(page.getByRole('article')).toHaveCount(3);
});
