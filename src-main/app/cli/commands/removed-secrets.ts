import type { Command } from 'commander';
import type { RemovedSecret } from '#shared/api/removed-secrets.ts';
import { localDay } from '#shared/days.ts';
import { clip } from '#shared/text.ts';
import { call } from '../core.ts';
import { columns, report } from '../terminal.ts';

export function secretCommands(program: Command): void {
  program
    .command('secrets')
    .description('list the credentials that were removed, so that you can rotate them')
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) =>
      report(
        options,
        await call('secrets.list'),
        (secrets) => secrets.map(describe).join('\n') || 'No credentials have been found.',
      ),
    );
}

function describe(secret: RemovedSecret): string {
  const { at, kind, title, rotated } = secret;
  const id = 'chatId' in secret ? secret.chatId : secret.noteId;
  return columns(id, localDay(at), kind, rotated && '(rotated)', clip(title, 80));
}
