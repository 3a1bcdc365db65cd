import { switchOn } from '../src-main/app/phone/testing/client.ts';
import { cite, modelServer } from '../src-main/features/assistant/testing/model-server.ts';
import { expect, test } from './support/app.ts';
import { answers, ask, QUESTION, withHistory } from './support/asking.ts';
import { launchPhone } from './support/phone.ts';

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
