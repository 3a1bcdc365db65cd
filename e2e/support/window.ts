import type { ElectronApplication, Page } from '@playwright/test';

export const chatRows = (page: Page) => page.getByRole('listbox', { name: 'Chats' }).getByRole('option');

export async function openRow(page: Page, title: string): Promise<void> {
  await chatRows(page).filter({ hasText: title }).click();
  await page.getByRole('article').first().waitFor();
}

/** Picks from the open menu. */
export function choose(page: Page, item: string): Promise<void> {
  return page.getByRole('menu').getByText(item, { exact: true }).click();
}

/** As the operating system hands over an `afterword://` link. */
export async function followLink(app: ElectronApplication, url: string): Promise<void> {
  await app.evaluate(({ app }, url) => app.emit('open-url', {}, url), url);
}

export function readClipboard(app: ElectronApplication): Promise<string> {
  return app.evaluate(({ clipboard }) => clipboard.readText());
}

/** The last button of that name, which is a dialog's if one is open. */
export function press(page: Page, name: string): Promise<void> {
  return page.getByRole('button', { name, exact: true }).last().click();
}

export async function openSettings(page: Page, section: string): Promise<void> {
  await press(page, 'Settings');
  await page.getByRole('navigation', { name: 'Settings' }).getByText(section, { exact: true }).click();
}
