import fs from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { expect, seriousAxeFindings, test } from './support/app.ts';
import { Computer } from './support/computer.ts';
import { fill, openSettings, press } from './support/window.ts';

const QUESTION = 'Why does the mooring drift?';
const ANSWER = 'The anchor is too light.';

async function takeRecoveryKey(page: Page) {
  const key = await page
    .getByRole('dialog')
    .getByText(/^AGE-SECRET-KEY-1/)
    .innerText();
  await press(page, 'I have saved it');
  return key;
}

test('an account made in the window brings in chats, waits for erasures and removes a device', async ({
  computer,
  launch,
}) => {
  await using laptop = new Computer();
  laptop.claudeSession().turn(QUESTION, ANSWER);
  await laptop.importAll();
  const vault = path.join(computer.home, 'vault');

  const { page } = await launch();
  await openSettings(page, 'Account');
  await press(page, 'Create an account…');
  await fill(page, 'Folder', '~/vault');
  await press(page, 'Create');
  const recoveryKey = await takeRecoveryKey(page);
  await expect(page.getByText('Up to date')).toBeVisible();

  await laptop.run(['sync', 'join', vault, '--name', 'Laptop'], { input: recoveryKey });
  await expect(page.getByRole('region', { name: 'Devices' })).toContainText('Laptop');
  await page.getByRole('navigation', { name: 'Main' }).getByText('All chats').click();
  await page.getByText(QUESTION).first().click();
  await expect(page.getByTitle('Imported on Laptop')).toBeVisible();

  const [chat] = await computer.chats();
  await computer.run(['delete', '--message', chat.messages[1].id, '--yes']);
  await press(page, 'Erased here; waiting for Laptop');
  await expect(page.getByText('Has yet to confirm erasures')).toBeVisible();
  expect(await seriousAxeFindings(page)).toEqual([]);
  await computer.run(['sync']);
  await laptop.run(['sync']);
  await expect(page.getByText(/waiting for/)).toHaveCount(0);

  await press(page, 'Actions for Laptop');
  await page.getByRole('menuitem', { name: 'Rename…' }).click();
  await fill(page, 'Name', 'Lost laptop');
  await press(page, 'Save');
  await press(page, 'Actions for Lost laptop');
  await page.getByRole('menuitem', { name: 'Remove…' }).click();
  await press(page, 'Remove and change keys');
  expect(await takeRecoveryKey(page)).not.toBe(recoveryKey);
  await expect(page.getByText('Lost laptop')).toHaveCount(0);
  expect((await laptop.attempt(['sync'])).stderr).toContain('This computer was removed');

  await expect(page.getByText('Up to date')).toBeVisible();
  fs.renameSync(vault, `${vault}-unplugged`);
  await expect(page.getByText('There is no Afterword account in')).toBeVisible();
  await press(page, 'Sign out…');
  await page.getByText('Clear them').click();
  await press(page, 'Sign out');
  await expect(page.getByRole('alert')).toContainText('would be lost');
  await page.getByText('Keep them').click();
  await press(page, 'Sign out');
  await expect(page.getByRole('button', { name: 'Create an account…' })).toBeVisible();
  expect(await computer.chats()).toHaveLength(1);
});
