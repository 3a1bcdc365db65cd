import { cached } from '../../scripts/setup/cache.ts';
import { downloadModel } from '../../src-main/features/meaning/model-files.ts';
import { MODEL } from '../../src-main/text/meaning/model.ts';
import type { Computer } from './computer.ts';

/** The real model, downloaded once. */
export function modelFolder() {
  return cached(`meaning-${MODEL.revision}`, (folder) => downloadModel(folder, new AbortController().signal));
}

const HISTORY = {
  limits: [
    'Why do the uploads fail?',
    'We hit the rate limit of the API, so requests now back off and retry after a 429.',
  ],
  retries: [
    'The API refuses some calls.',
    'Calls over the quota get a 429, so the client now waits and retries them.',
  ],
  cents: [
    'Check the invoices.',
    'The invoice total was one cent off because we rounded each line before summing.',
  ],
  theme: ['Add a dark theme to the settings page.', 'The page now follows the colours of the system.'],
  japanese: ['調べてください。', 'データベースの接続が切れる問題を直しました。'],
} as const;

/** Imports those chats and has them embedded. Gives their sessions. */
export async function withMeaning(computer: Computer) {
  const sessions = Object.entries(HISTORY).map(
    ([name, [prompt, reply]]) => [name, computer.claudeSession().turn(prompt, reply)] as const,
  );
  await computer.run(['agents', 'enable', 'claude-code', '--window', 'all']);
  await computer.run(['meaning', 'on', '--folder', await modelFolder()]);
  await computer.run(['import', '--wait']);
  return Object.fromEntries(sessions);
}
