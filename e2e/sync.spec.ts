import fs from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { startS3 } from '../src-main/features/sync/testing/s3-server.ts';
import { expect, seriousAxeFindings, test } from './support/app.ts';
import { Computer } from './support/computer.ts';
import { openSettings, press } from './support/window.ts';

const QUESTION = 'Why does the mooring drift?';
const ANSWER = 'The anchor is too light.';

const fill = (page: Page, name: string, text: string) =>
  page.getByRole('textbox', { name, exact: true }).fill(text);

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

test('signing in to a bucket names a wrong secret, and signing out clears only this computer', async ({
  computer,
  launch,
}) => {
  test.slow();
  await using s3 = await startS3();
  await using desk = new Computer();
  desk.claudeSession().turn(QUESTION, ANSWER);
  await desk.importAll();
  await desk.serve();
  const location = `s3://${(await s3.newBucket()).name}/chats`;
  const { recoveryKey } = await desk.call('sync.create', { location, s3: s3.access });
  await desk.call('sync.run');

  const { page } = await launch();
  await openSettings(page, 'Account');
  await press(page, 'Sign in…');
  await page.getByRole('dialog').getByText('S3 bucket').click();
  await fill(page, 'Bucket', location);
  await fill(page, 'Endpoint', s3.access.endpoint);
  await fill(page, 'Access key ID', s3.access.accessKeyId);
  await fill(page, 'Secret access key', 'wrong');
  await fill(page, 'Account recovery key', recoveryKey);
  await press(page, 'Sign in');
  await expect(page.getByRole('alert')).toContainText('refused the credentials');
  expect(await seriousAxeFindings(page)).toEqual([]);

  await fill(page, 'Secret access key', s3.access.secretAccessKey);
  await press(page, 'Sign in');
  await expect(page.getByText('Up to date')).toBeVisible();
  expect(await computer.chats()).toEqual(await desk.chats());

  await press(page, 'Sign out…');
  await page.getByText('Clear them').click();
  await press(page, 'Sign out');
  await expect(page.getByRole('button', { name: 'Create an account…' })).toBeVisible();
  expect(await computer.chats()).toEqual([]);
  expect((await desk.call('sync.run')).devices).toHaveLength(1);
  expect(await desk.chats()).toHaveLength(1);
});
