import type { Page } from '@playwright/test';
import type { Computer } from './computer.ts';

export const QUESTION = 'Why did we drop Redis?';

export async function withHistory(computer: Computer, address?: string) {
  computer
    .claudeSession({ cwd: '/work/halyard' })
    .turn(
      'Should we keep Redis for the job queue?',
      'No: evictions lost jobs, so the queue moves to Postgres.',
    );
  await computer.importAll();
  if (address) await computer.run(['assistant', 'use', 'ollama', 'small', '--address', address, '--yes']);
}

export const openAsk = (page: Page) => page.getByText('Ask', { exact: true }).first().click();
export const answers = (page: Page) => page.getByRole('article', { name: 'Answer' });

export async function ask(page: Page, question: string) {
  await page.getByLabel('Your question').fill(question);
  await page.getByLabel('Your question').press('Enter');
}
