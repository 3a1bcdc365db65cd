import type { Page } from '@playwright/test';
import { switchOn } from '../src-main/app/phone/testing/client.ts';
import { expect, seriousAxeFindings, test as base } from './support/app.ts';
import type { Computer } from './support/computer.ts';
import { launchPhone } from './support/phone.ts';
import { chatRows, choose, openRow, readClipboard } from './support/window.ts';

const test = base.extend<{ phone: Page }>({
  phone: async ({ computer }, provide) => {
    computer
      .claudeSession()
      .turn('Plan the census', 'Count the quokkas at dusk.')
      .turn('And then?', 'Publish.');
    await computer.importAll();
    await using phone = await launchPhone();
    await provide(phone.page);
  },
});

const heading = (page: Page, name: string) => page.getByRole('heading', { name });

async function goTo(phone: Page, screen: string) {
  await phone.getByRole('button', { name: 'Show the sidebar' }).tap();
  await phone.getByRole('navigation', { name: 'Main' }).getByText(screen, { exact: true }).tap();
}

async function pair(phone: Page, link: string) {
  await phone.goto(link);
  await phone.getByRole('button', { name: 'Pair this phone' }).tap();
  await expect(chatRows(phone)).toHaveCount(1);
}

async function serveAndPair(computer: Computer, phone: Page) {
  await computer.serve();
  await switchOn(computer);
  await pair(phone, (await computer.json(['phone', 'pair'])).link);
}

test('the app pairs a phone, and revoking clears its screen', async ({ computer, launch, phone }) => {
  // Leaves loopback as the saved address.
  const port = await switchOn(computer);
  await computer.run(['phone', 'off']);
  const { app, page } = await launch();
  await page.getByRole('navigation', { name: 'Main' }).getByText('Settings').click();
  await page.getByRole('navigation', { name: 'Settings' }).getByText('Phone').click();
  await expect(page.getByRole('switch', { name: 'Serve paired phones' })).not.toBeChecked();
  await page.getByRole('button', { name: 'Open on your phone' }).click();
  await expect(page.getByRole('img', { name: 'Pairing code' })).toBeVisible();
  await page.getByRole('button', { name: 'Copy the link' }).click();
  await expect(page.getByText('Copied')).toBeVisible();

  await phone.goto(`https://127.0.0.1:${port}`);
  await expect(heading(phone, 'This phone is not paired')).toBeVisible();
  expect(await seriousAxeFindings(phone)).toEqual([]);
  await pair(phone, await readClipboard(app));
  expect(phone.url()).not.toContain('#');
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await seriousAxeFindings(page)).toEqual([]);

  await openRow(phone, 'Plan the census');
  await page.getByRole('button', { name: 'Revoke iPhone' }).click();
  await expect(heading(phone, "This phone's access has ended")).toBeVisible();
  await expect(phone.locator('body')).not.toContainText('quokkas');
});

test('a phone searches, reads, deletes a message and asks, and has no switches', async ({
  computer,
  phone,
}) => {
  const refusals: string[] = [];
  phone.on('response', async (response) => {
    const body = response.url().endsWith('/rpc') ? await response.text().catch(() => '') : '';
    if (body.includes('"forbidden"')) refusals.push(body);
  });
  await serveAndPair(computer, phone);
  await phone.getByRole('button', { name: 'Search', exact: true }).tap();
  await phone.getByLabel('Search chats and notes').fill('quokkas');
  await phone.getByText('at dusk').tap();

  const reply = phone.getByRole('article').filter({ hasText: 'quokkas' });
  await reply.tap();
  await reply.getByRole('button', { name: 'Message actions' }).tap();
  await choose(phone, 'Delete…');
  await phone.getByRole('button', { name: 'Delete for good' }).tap();
  await expect(phone.getByRole('article')).toHaveCount(3);
  expect(await computer.json(['search', 'quokkas'])).toEqual([]);

  await phone.reload();
  await goTo(phone, 'Ask');
  await phone.getByRole('textbox').fill('What do we publish?');
  await phone.keyboard.press('Enter');
  await expect(phone.getByRole('button', { name: /Plan the census/ }).first()).toBeVisible();

  await goTo(phone, 'Settings');
  await expect(heading(phone, 'Sessions are imported on your computer')).toBeVisible();
  await expect(phone.getByRole('switch')).toHaveCount(0);
  expect(refusals).toEqual([]);
});

test('locking clears the phone’s screen, and unlocking brings the chats back', async ({
  computer,
  phone,
}) => {
  const input = 'five plain words make this';
  await serveAndPair(computer, phone);
  await computer.run(['passphrase'], { input });
  await openRow(phone, 'Plan the census');
  await computer.run(['lock']);
  await expect(heading(phone, 'Afterword is locked')).toBeVisible();
  await expect(phone.locator('body')).not.toContainText('quokkas');
  await computer.run(['unlock'], { input });
  await expect(chatRows(phone)).toHaveCount(1);
});

test('the screens come compressed, and only their assets may be cached', async ({ computer, phone }) => {
  await computer.serve();
  const port = await switchOn(computer);
  const script = phone.waitForResponse(/assets\/index-.*\.js$/);
  const page = await phone.goto(`https://127.0.0.1:${port}`);
  expect(page?.headers()).toMatchObject({
    'cache-control': 'no-store',
    'content-security-policy': expect.stringContaining("default-src 'none'"),
  });
  expect(await (await script).allHeaders()).toMatchObject({
    'cache-control': expect.stringContaining('immutable'),
    'content-encoding': 'gzip',
  });
});
