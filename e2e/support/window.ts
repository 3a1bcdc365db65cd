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

export function fill(page: Page, name: string, text: string): Promise<void> {
  return page.getByRole('textbox', { name, exact: true }).fill(text);
}

export async function openSettings(page: Page, section: string): Promise<void> {
  await press(page, 'Settings');
  await page.getByRole('navigation', { name: 'Settings' }).getByText(section, { exact: true }).click();
}

/** Answers the system's file dialogs, which a test cannot reach. */
export function answerPickers(app: ElectronApplication, file: string): Promise<void> {
  return app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
  }, file);
}

/** Stands in for a slow host: the window's requests whose JSON holds this text wait until they are released. */
export async function holdRequests(app: ElectronApplication, text: string) {
  const held = await app.evaluateHandle(({ BrowserWindow }, text) => {
    const { ipc } = BrowserWindow.getAllWindows()[0]!.webContents;
    const handlers: Map<string, Function> = Reflect.get(ipc, '_invokeHandlers');
    const held = { ...Promise.withResolvers<void>(), inputs: [] as Record<string, unknown>[] };
    for (const [channel, handle] of handlers) {
      handlers.set(channel, async (event: unknown, request: { params: Record<string, unknown> }) => {
        if (JSON.stringify(request).includes(text)) {
          held.inputs.push(request.params);
          await held.promise;
        }
        return handle(event, request);
      });
    }
    return held;
  }, text);
  return {
    inputs: () => held.evaluate(({ inputs }) => inputs),
    release: () => held.evaluate(({ resolve }) => resolve()),
  };
}
