import type { Page } from '@playwright/test';
import { switchOn } from '../src-main/app/phone/testing/client.ts';
import { cite, modelServer } from '../src-main/features/assistant/testing/model-server.ts';
import { expect, seriousAxeFindings, test } from './support/app.ts';
import type { Computer } from './support/computer.ts';
import { launchPhone } from './support/phone.ts';
import { openRow } from './support/window.ts';

const QUESTION = 'Why did we drop Redis?';

async function withHistory(computer: Computer, address?: string) {
  computer
    .claudeSession({ cwd: '/work/halyard' })
    .turn(
      'Should we keep Redis for the job queue?',
      'No: evictions lost jobs, so the queue moves to Postgres.',
    );
  await computer.importAll();
  if (address) await computer.run(['assistant', 'use', 'ollama', 'small', '--address', address, '--yes']);
}

const openAsk = (page: Page) => page.getByText('Ask', { exact: true }).first().click();
const answers = (page: Page) => page.getByRole('article', { name: 'Answer' });

async function ask(page: Page, question: string) {
  await page.getByLabel('Your question').fill(question);
  await page.getByLabel('Your question').press('Enter');
}

test('with no model Ask shows passages, and leads to choosing one', async ({ computer, launch }) => {
  await using model = await modelServer();
  await withHistory(computer);
  const { page } = await launch();
  await openAsk(page);
  await ask(page, QUESTION);
  await expect(page.getByRole('list', { name: 'Best passages' })).toContainText('keep Redis');
  expect(await seriousAxeFindings(page)).toEqual([]);

  await page.getByRole('button', { name: 'Add a model' }).click();
  await page.getByLabel('Address').fill(model.address);
  await expect(page.getByRole('region', { name: 'What it receives' })).toContainText('on this computer');
  expect(model.requests).toEqual([]);
  expect(await seriousAxeFindings(page)).toEqual([]);
  await page.getByRole('button', { name: 'List models' }).click();
  await page.getByRole('button', { name: 'Available models' }).click();
  await page.getByRole('option', { name: 'large' }).click();
  model.script({ status: 401 });
  await page.getByRole('button', { name: 'Test connection' }).click();
  await expect(page.getByRole('alert')).toContainText('needs an API key');
  await page.getByLabel('API key').fill('letmein');
  await page.getByRole('button', { name: 'Test connection' }).click();
  await expect(page.getByText('large replied.')).toBeVisible();

  await page.getByRole('button', { name: 'Use this model' }).click();
  await expect(page.getByRole('button', { name: 'Turn off' })).toBeVisible();
  expect(await computer.call('assistant.provider')).toMatchObject({ model: 'large', hasKey: true });
  expect(JSON.stringify(model.requests)).not.toContain('Redis');
});

test('a citation opens its message, also after a restart, and goes when that is deleted', async ({
  computer,
  launch,
}) => {
  await using model = await modelServer();
  await withHistory(computer, model.address);
  model.script((request) => ({ say: [`It **lost jobs**!${cite(request, 'evictions')} It was slow [42].`] }));
  const first = await launch();
  await openAsk(first.page);
  await ask(first.page, QUESTION);
  await expect(answers(first.page).getByRole('listitem')).toHaveCount(1);
  await first.close();

  const { page } = await launch();
  await openAsk(page);
  await page.getByRole('navigation', { name: 'Recent questions' }).getByText(QUESTION).click();
  await expect(answers(page)).toContainText('It was slow [42].');
  await answers(page)
    .getByRole('button', { name: /^Source 1/ })
    .click();
  await expect(page.getByRole('article', { name: 'Claude Code' })).toContainText('evictions');
  expect(await seriousAxeFindings(page)).toEqual([]);

  await page.getByText('All chats', { exact: true }).first().click();
  await openRow(page, QUESTION);
  await page
    .getByRole('article', { name: 'Assistant' })
    .getByRole('button', { name: /^Source 1/ })
    .click();
  await expect(page.getByRole('article', { name: 'Claude Code' })).toContainText('evictions');
  await openAsk(page);
  await page.getByRole('navigation', { name: 'Recent questions' }).getByText(QUESTION).click();
  await expect(answers(page)).toHaveCount(1);

  const [hit] = await computer.json(['search', 'evictions']);
  await computer.run(['delete', '--message', hit.messageId, '--yes']);
  await expect(answers(page)).toHaveCount(0);
});

test('on a phone an answer streams, stops, fails with its cause, is asked again and opens its source', async ({
  computer,
}) => {
  await using model = await modelServer();
  await computer.serve();
  await withHistory(computer, model.address);
  model.script({ say: ['Because'], ending: 'hang' }, { status: 429 }, (request) => ({
    say: [`In March ${cite(request, 'evictions')}.`],
  }));
  await switchOn(computer);
  await using phone = await launchPhone();
  const { page } = phone;
  await page.goto((await computer.json(['phone', 'pair'])).link);
  await page.getByRole('button', { name: 'Pair this phone' }).tap();
  await page.getByRole('button', { name: 'Show the sidebar' }).tap();
  await page.getByRole('navigation', { name: 'Main' }).getByText('Ask', { exact: true }).tap();
  await ask(page, QUESTION);
  await expect(answers(page)).toContainText('Because');
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(answers(page)).toContainText('[Stopped]');

  await ask(page, 'When?');
  await expect(page.getByRole('alert')).toContainText('rate limit');
  await page.getByRole('button', { name: 'Ask again' }).click();
  await expect(answers(page).last()).toContainText('In March');
  await expect(page.getByRole('article', { name: 'Question' })).toHaveText([QUESTION, 'When?']);
  await expect(page.getByRole('button', { name: 'Send' })).toBeInViewport({ ratio: 1 });
  await page.getByRole('button', { name: /^Source 1/ }).tap();
  await expect(page.getByRole('article', { name: 'Claude Code' })).toContainText('evictions');
});
