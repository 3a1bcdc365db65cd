import { expect, seriousAxeFindings, test } from './support/app.ts';
import { withMeaning } from './support/meaning.ts';

test('a hit by meaning is marked and has related chats, and once that is off a poor search offers it', async ({
  computer,
  launch,
}) => {
  test.setTimeout(600_000);
  await withMeaning(computer);
  const { page } = await launch();
  await expect(page.getByRole('listbox', { name: 'Chats' })).toBeVisible();
  await page.keyboard.press('/');
  const field = page.getByRole('combobox', { name: 'Search chats and notes' });
  await field.fill('penny discrepancy');
  await expect(page.getByRole('treeitem').first()).toHaveText(/one cent off.*By meaning/, {
    timeout: 60_000,
  });
  await page.getByRole('treeitem').first().click();
  await field.fill('uploads');
  await page.getByRole('treeitem').filter({ hasText: 'uploads' }).click();
  await page.getByRole('button', { name: 'Related chats' }).click();
  await expect(page.getByRole('menuitem').first()).toHaveText('The API refuses some calls.');
  await page.keyboard.press('Escape');

  await computer.run(['meaning', 'off']);
  await field.fill('penny discrepancy');
  await expect(page.getByText('Nothing matches')).toBeVisible();
  await page.getByRole('button', { name: 'Search by meaning too…' }).click();
  await expect(page.getByText(/MB from https:\/\/huggingface.co/)).toBeVisible();
  expect(await seriousAxeFindings(page)).toEqual([]);
});
