import AxeBuilder from '@axe-core/playwright';
import { _electron, test as base } from '@playwright/test';
import type { Page } from '@playwright/test';
import { electronExecutable } from '../../scripts/setup/electron.ts';
import { isRoot } from '../../scripts/setup/system.ts';
import { Computer } from './computer.ts';
import { projectRoot } from './scratch.ts';

export { expect } from '@playwright/test';

/** Starts the built app in real Electron. Use it with `await using`, or through the `launch` fixture. */
export async function launchApp(computer: Computer, { args = [] as string[], entry = projectRoot } = {}) {
  const { DISPLAY = '', XAUTHORITY = '' } = process.env;
  const app = await _electron.launch({
    executablePath: electronExecutable(),
    args: [entry, ...(isRoot ? ['--no-sandbox'] : []), ...args],
    env: { ...computer.env, DISPLAY, XAUTHORITY },
    colorScheme: null,
  });
  const page = await app.firstWindow();
  const close = () => app.close().catch(() => {});
  return { app, page, close, [Symbol.asyncDispose]: close };
}

export const test = base.extend<{
  computer: Computer;
  launch: (options?: Parameters<typeof launchApp>[1]) => ReturnType<typeof launchApp>;
}>({
  computer: async ({}, provide) => {
    await using computer = new Computer();
    await provide(computer);
  },
  launch: async ({ computer }, provide) => {
    await using launched = new AsyncDisposableStack();
    await provide(async (options) => launched.use(await launchApp(computer, options)));
  },
});

export async function seriousAxeFindings(page: Page) {
  // React Aria announces a busy button by its id, and keeps that for seven seconds, even once its dialog has closed.
  await page.waitForFunction(() =>
    [...document.querySelectorAll('[data-live-announcer] [aria-labelledby]')].every((announcement) =>
      document.getElementById(announcement.getAttribute('aria-labelledby')!),
    ),
  );
  // Electron cannot open the blank page that the default mode needs.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`);
}
