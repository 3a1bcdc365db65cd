import { Option } from 'commander';
import type { Command } from 'commander';
import type { RemovedSecret, Suspect } from '#shared/api/removed-secrets.ts';
import { localDay } from '#shared/days.ts';
import { AfterwordError, messageOf } from '#shared/errors.ts';
import { holderOf, whereSeen } from '#shared/removed-secrets.ts';
import { clip, count } from '#shared/text.ts';
import { call } from '../core.ts';
import { columns, confirm, report, tell } from '../terminal.ts';
import { finishErasing, whileScrubbing } from './erasure.ts';

type ReviewOptions = Partial<Record<'remove' | 'keep' | 'yes' | 'json', boolean>>;

export function secretCommands(program: Command): void {
  const secrets = program
    .command('secrets')
    .description('list the credentials that were removed or that an agent saw, so that you can rotate them');
  secrets
    .command('list', { isDefault: true })
    .description('list them (the default)')
    .option('--json', 'print JSON')
    .action(list);
  secrets
    .command('review')
    .description('list what newer rules would remove from stored chats and notes, or decide on it')
    .argument('[ids...]', 'the messages and notes to decide on; all by default')
    .option('--remove', 'remove it for good')
    .addOption(new Option('--keep', 'keep it, and let agents and models see it again').conflicts('remove'))
    .option('--yes', 'do not ask first')
    .option('--json', 'print JSON')
    .action(review);
}

async function list(options: { json?: boolean }): Promise<void> {
  await call('secrets.scanned');
  await call('secrets.scanOutput').catch((error: unknown) =>
    tell(`Not all tool output was looked through. ${messageOf(error)}`),
  );
  const found = await call('secrets.list');
  await report(options, found, () => found.map(describe).join('\n') || 'No credentials have been found.');
  const { length } = await call('secrets.suspects');
  if (length > 0) tell(`${count(length, 'message')} may hold more. See \`afterword secrets review\`.`);
}

function describe(secret: RemovedSecret): string {
  const { at, kind, title, rotated } = secret;
  const state = [
    rotated && '(rotated)',
    'deletedFrom' in secret && '(deleted)',
    'seen' in secret && `(${whereSeen(secret)})`,
  ];
  return columns(holderOf(secret), localDay(at), kind, ...state, clip(title, 80));
}

async function review(chosen: string[], options: ReviewOptions): Promise<void> {
  await call('secrets.scanned');
  const all = await call('secrets.suspects');
  const unknown = chosen.find((id) => !all.some((suspect) => suspect.id === id));
  if (unknown) throw new AfterwordError('not-found', `Nothing waits for a decision in ${unknown}.`);
  const suspects = all.filter(({ id }) => chosen.length === 0 || chosen.includes(id));
  const { remove = false, keep } = options;
  if (!remove && !keep)
    return report(
      options,
      suspects,
      () => suspects.map(describeSuspect).join('\n\n') || 'Nothing waits for a decision.',
    );

  if (remove)
    await confirm(options, `Remove what is marked in ${count(suspects.length, 'message')} for good?`);
  const result = await whileScrubbing(call('secrets.decide', { ids: suspects.map(({ id }) => id), remove }));
  if (remove) await finishErasing();
  await report(
    options,
    result,
    ({ decided }) => `${remove ? 'Removed from' : 'Kept in'} ${count(decided, 'message')}.`,
  );
}

function describeSuspect({ id, at, kinds, title, excerpts }: Suspect): string {
  const lines = excerpts.map(({ before, text, after }) => `  ${before}«${text}»${after}`.replace(/\n/g, ' '));
  return [columns(id, localDay(at), kinds.join(', '), clip(title, 80)), ...lines].join('\n');
}
