import type { Page } from '@playwright/test';
import { expect, test } from './support/app.ts';
import { chatRows, choose, press } from './support/window.ts';

async function findSurvey(page: Page) {
  await chatRows(page).first().waitFor();
  await page.keyboard.press('ControlOrMeta+K');
  await page.getByRole('dialog').locator('input').fill('harbour survey');
  await page.getByRole('dialog').getByText('Plan the harbour survey').first().click();
}

test('switch on, watch a turn arrive, find it, delete it, and find it gone after a restart', async ({
  computer,
  launch,
}) => {
  const session = computer
    .withRecordings()
    .claudeSession({ at: Date.now() })
    .turn('Plan the harbour survey', 'Start with the north pier.');
  const { page, close } = await launch();
  await press(page, 'Import my sessions');
  await expect.poll(async () => (await computer.json(['status'])).chats).toBeGreaterThan(60);
  await findSurvey(page);
  await expect(page.getByRole('article')).toHaveCount(2);

  session.turn('And the buoys?', 'The cormorant buoy has drifted.');
  const reply = page.getByRole('article').filter({ hasText: 'cormorant' });
  await reply.hover();
  await reply.getByRole('button', { name: 'Message actions' }).click();
  await choose(page, 'Delete…');
  await press(page, 'Delete for good');
  await expect(reply).toHaveCount(0);
  await close();

  session.turn('Thank you', 'You are welcome.');
  const again = await launch();
  await findSurvey(again.page);
  await expect(again.page.getByRole('article')).toHaveCount(5);
  expect(await computer.json(['search', 'cormorant'])).toEqual([]);
});
