import fs from 'node:fs';
import path from 'node:path';
import { expect, seriousAxeFindings, test } from './support/app.ts';
import type { Computer } from './support/computer.ts';

function remember(computer: Computer, key: string, name: string, text: string) {
  const file = path.join(computer.home, '.claude/projects', key, 'memory', name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  return file;
}

test('a note appears live, follows its file, and stays deleted', async ({ computer, launch }) => {
  computer.claudeSession({ cwd: '/work/halyard' }).turn('Hello', 'Hello.');
  await computer.importAll();
  const { page } = await launch();
  await page.getByRole('button', { name: 'Memory' }).click();
  await expect(page.getByText('No notes yet')).toBeVisible();

  const file = remember(computer, '-work-halyard', 'retries.md', 'Uploads retry **twice**.');
  remember(computer, '-work-halyard', 'MEMORY.md', '- [Retries](retries.md)');
  await page.getByRole('article', { name: 'MEMORY.md' }).getByRole('button', { name: 'Retries' }).click();
  const note = page.getByRole('article', { name: 'retries.md' });
  await expect(note).toContainText('Uploads retry twice.');
  await expect(note).toContainText('/work/halyard');
  expect(await seriousAxeFindings(page)).toEqual([]);

  fs.writeFileSync(file, 'Uploads retry until the quokka answers.');
  await expect(note).toContainText('quokka');

  await note.getByRole('button', { name: 'Delete note' }).click();
  await page
    .getByRole('alertdialog')
    .getByRole('button', { name: /^Delete/ })
    .click();
  await expect(note).toBeHidden();
  fs.appendFileSync(file, ' Really.');
  await computer.run(['import', '--recheck']);
  expect(await computer.json(['notes'])).toMatchObject([{ name: 'MEMORY.md' }]);
});

test('notes whose folder is unknown are kept for the user to place', async ({ computer, launch }) => {
  remember(computer, '-gone-ledger', 'amounts.md', 'Whole cents.');
  remember(computer, '-gone-ledger', 'rounding.md', 'Half to even.');
  await computer.importAll();
  fs.rmSync(path.join(computer.home, '.claude'), { recursive: true });
  const { page } = await launch();
  await page.getByRole('button', { name: 'Memory' }).click();
  await expect(page.getByText('Needs a place')).toBeVisible();

  await page.getByRole('button', { name: 'Place…' }).click();
  await page.getByRole('textbox', { name: 'Folder' }).fill('/work/ledger');
  await page.getByRole('textbox', { name: 'Project' }).fill('Ledger');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Needs a place')).toBeHidden();
  const placed = { folder: '/work/ledger', project: 'Ledger' };
  expect(await computer.json(['notes'])).toMatchObject([placed, placed]);
});
