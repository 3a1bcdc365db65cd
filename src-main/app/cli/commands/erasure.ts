import type { Command } from 'commander';
import type { Erased, ErasurePreview } from '#shared/api/erasure.ts';
import { AfterwordError } from '#shared/errors.ts';
import { count } from '#shared/text.ts';
import { call, core } from '../core.ts';
import { askYesOrNo, confirm, percent, readSecret, report, tell, withProgress } from '../terminal.ts';
import { removeWrittenOption, withWrittenFiles } from './written-files.ts';
import type { WrittenFileOptions } from './written-files.ts';

interface Options extends WrittenFileOptions {
  json?: boolean;
}

type DeleteOptions = Options &
  Partial<Record<'message' | 'chat' | 'note', string[]>> & { titles?: boolean; keepNotes?: boolean };

const OUT_OF_REACH =
  "The agent's own files, exports, backups made by hand and text already sent to a model are out of reach.";

export function erasureCommands(program: Command): void {
  program
    .command('delete')
    .description('erase messages, chats or notes for good')
    .option('--message <ids...>', 'messages, in every chat that holds them')
    .option('--chat <ids...>', 'chats, sparing the messages that another chat also holds')
    .option('--note <ids...>', 'notes')
    .option('--titles', 'also erase the titles of the chats that lose messages')
    .option('--keep-notes', 'keep the rules and notes that you made from it, even those that repeat it')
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
}

async function deleteForGood({ message, chat, note, ...options }: DeleteOptions): Promise<void> {
  if (!message && !chat && !note)
    throw new AfterwordError('invalid-input', 'Say what to delete, with --message, --chat or --note.');
  const chosen = { messages: message, chats: chat, notes: note };
  const preview = await call('erasure.preview', chosen);
  if (preview.toolLines > 0)
    tell(`This takes ${count(preview.toolLines, 'other line')} of the same run of tools with it.`);
  await confirm(options, `Erase ${inWords(preview)} for good?`);
  const notes = [...(note ?? []), ...(await notesToErase(preview, options))];
  const selection = { ...chosen, notes, titles: await titlesToErase(preview, options) };
  const erased = await withWrittenFiles({ selection }, options, () =>
    whileScrubbing(call('erasure.erase', selection)),
  );
  await finishErasing();
  await report(options, erased, () => `Erased ${inWords(erased)}.`);
  if (preview.emptied > 0) tell(`${count(preview.emptied, 'chat')} had no other message, and went too.`);
  if (preview.spared > 0)
    tell(
      `${count(preview.spared, 'message')} stayed, in a fork or another session of the same conversation.`,
    );
  tell(OUT_OF_REACH);
}

/** A title that neither quotes the text nor was made from it goes only if the user says so. */
async function titlesToErase({ titles }: ErasurePreview, options: DeleteOptions): Promise<string[]> {
  if (options.titles) return titles.map(({ chat }) => chat);
  const chosen: string[] = [];
  for (const { chat, title, goes } of titles) {
    if (goes) tell(`The title of ${chat} goes too, as it quotes the text or was made from it.`);
    else if (options.yes) tell(`The title “${title}” stays. Add --titles to erase a title too.`);
    else if (await askYesOrNo(`Also erase the title “${title}”?`)) chosen.push(chat);
  }
  return chosen;
}

async function notesToErase({ madeFrom }: ErasurePreview, options: DeleteOptions): Promise<string[]> {
  const chosen: string[] = [];
  for (const { note, kind, text, isCopy } of madeFrom) {
    const name = `${kind === 'rule' ? 'rule' : 'note'} “${text}”`;
    const goes =
      !options.keepNotes &&
      (options.yes ? isCopy : await askYesOrNo(`Also erase the ${name}, which you made from it?`));
    if (goes) chosen.push(note);
    if (!goes) tell(`Your ${name} stays. To erase it: afterword delete --note ${note}`);
    else if (options.yes) tell(`Your ${name} goes too, as it repeats the text.`);
  }
  return chosen;
}

export function whileScrubbing<Result>(erasing: Promise<Result>): Promise<Result> {
  return withProgress(erasing, async () => {
    const status = await call('erasure.status').catch(() => null);
    return status ? `Clearing it from the disk ${percent(status.fraction)}` : '';
  });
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
  const removed = await withWrittenFiles({ text }, options, () =>
    whileScrubbing(call('erasure.forget', { text })),
  );
  await finishErasing();
  await report(
    options,
    removed,
    () => `Removed from ${count(removed.occurrences, 'place')}, and from all later imports.`,
  );
  tell(OUT_OF_REACH);
}

/** Follows every erasure: replaces the backups, and says which copies it has not reached yet. */
export async function finishErasing(): Promise<void> {
  if (core.host && (await call('sync.status'))?.hasUnsent)
    tell('Run `afterword sync` to erase it from the sync store and your other computers too.');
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
