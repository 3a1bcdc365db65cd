import { Option } from 'commander';
import type { Command } from 'commander';
import type { ExportFormat, ExportPage } from '#shared/api/backup.ts';
import { call } from '../cli/core.ts';
import { printable, writeOut } from '../cli/terminal.ts';

export function backupCommands(program: Command): void {
  program
    .command('export')
    .description('print chats, all of them by default')
    .argument('[chats...]')
    .addOption(new Option('--format <format>').choices(['jsonl', 'markdown']).default('jsonl'))
    .action(exportChats);
}

async function exportChats(references: string[], { format }: { format: ExportFormat }): Promise<void> {
  const chats = references.length > 0 ? references : undefined;
  for (let from: number | null = 0; from !== null;) {
    const page: ExportPage = await call('archive.page', { format, chats, from });
    await writeOut(process.stdout.isTTY ? printable(page.text) : page.text);
    from = page.next;
  }
}
