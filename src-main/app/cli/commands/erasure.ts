import type { Command } from 'commander';
import type { Erased } from '#shared/api/erasure.ts';
import { AfterwordError } from '#shared/errors.ts';
import { count } from '#shared/text.ts';
import { call } from '../core.ts';
import { confirm, readSecret, report, tell } from '../terminal.ts';
import { examine, findText } from './doctor.ts';
import { removeWrittenOption, withWrittenFiles } from './written-files.ts';
import type { WrittenFileOptions } from './written-files.ts';

interface Options extends WrittenFileOptions {
  json?: boolean;
}

type DeleteOptions = Options & Partial<Record<'message' | 'chat' | 'note', string[]>>;

const OUT_OF_REACH =
  "The agent's own files, copies of backups and text already sent to a model are out of reach.";

export function erasureCommands(program: Command): void {
  program
    .command('delete')
    .description('erase messages, chats or notes for good')
    .option('--message <ids...>', 'messages, in every chat that holds them')
    .option('--chat <ids...>', 'chats, sparing the messages that another chat also holds')
    .option('--note <ids...>', 'notes')
    .addOption(removeWrittenOption())
    .option('--yes', 'do not ask first')
    .option('--json', 'print JSON')
    .action(deleteForGood);

  program
    .command('forget')
    .description('remove the text on stdin from every chat and note, now and in later imports')
    .addOption(removeWrittenOption())
    .option('--yes', 'do not ask first')
    .option('--json', 'print JSON')
    .action(forget);

  program
    .command('doctor')
    .description("check the workspace's health")
    .option('--find', 'instead, look for the text on stdin in every decrypted page and file; exit 1 if found')
    .option('--json', 'print JSON')
    .action(async (options: { find?: boolean; json?: boolean }) => {
      const isWell = await (options.find ? findText(options) : examine(options));
      if (!isWell) process.exitCode = 1;
    });
}

async function deleteForGood({ message, chat, note, ...options }: DeleteOptions): Promise<void> {
  if (!message && !chat && !note)
    throw new AfterwordError('invalid-input', 'Say what to delete, with --message, --chat or --note.');
  const selection = { messages: message, chats: chat, notes: note };
  if (!options.yes)
    await confirm(options, `Erase ${inWords(await call('erasure.preview', selection))} for good?`);
  const erased = await withWrittenFiles({ selection }, options, () => call('erasure.erase', selection));
  await replaceBackups();
  await report(options, erased, () => `Erased ${inWords(erased)}.`);
  tell(OUT_OF_REACH);
}

function inWords({ chats, messages, notes }: Erased): string {
  const amounts = Object.entries({ chat: chats, message: messages, note: notes }).filter(
    ([, amount]) => amount > 0,
  );
  return amounts.map(([noun, amount]) => count(amount, noun)).join(' and ') || 'nothing new';
}

async function forget(options: Options): Promise<void> {
  const text = await readSecret('Text to remove everywhere');
  if (!options.yes) {
    const { total } = await call('erasure.occurrences', { text });
    await confirm(options, `Remove it from ${count(total, 'place')} and from all later imports, for good?`);
  }
  const removed = await withWrittenFiles({ text }, options, () => call('erasure.forget', { text }));
  await replaceBackups();
  await report(
    options,
    removed,
    () => `Removed from ${count(removed.occurrences, 'place')}, and from all later imports.`,
  );
  tell(OUT_OF_REACH);
}

async function replaceBackups(): Promise<void> {
  const { outdated, leftovers, problem } = await call('backup.refresh');
  if (problem) tell(problem);
  if (leftovers.length > 0)
    tell('An old workspace that was set aside may still hold it: `afterword backups --delete-set-aside`.');
  if (outdated.length === 0) return;
  throw new AfterwordError(
    'failed',
    `It is erased from the workspace, but these backups still hold it:\n${outdated.join('\n')}`,
  );
}
