import { cite, modelServer } from '../src-main/features/assistant/testing/model-server.ts';
import { expect, seriousAxeFindings, test } from './support/app.ts';
import { answers, ask, openAsk, QUESTION, withHistory } from './support/asking.ts';
import { openRow } from './support/window.ts';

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
  await openAsk(page);
  await expect(page.getByLabel('Your question')).toHaveValue(QUESTION);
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
