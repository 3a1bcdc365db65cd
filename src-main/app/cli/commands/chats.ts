import path from 'node:path';
import { Option } from 'commander';
import type { Command } from 'commander';
import type { ChatFilter } from '#shared/api/chats.ts';
import type { Input, Output } from '#shared/api/index.ts';
import { dayOf, localDay } from '#shared/days.ts';
import { sourceName, SOURCES } from '#shared/model.ts';
import { clip } from '#shared/text.ts';
import { positiveInteger } from '../arguments.ts';
import { call } from '../core.ts';
import { columns, report, tell } from '../terminal.ts';

const MARKS = [
  ['pin', 'pinned', "keep chats at the top of the window's lists"],
  ['archive', 'archived', "take chats out of the window's lists; search still finds them"],
] as const;

export function chatCommands(program: Command): void {
  program
    .command('list')
    .description('list chats, newest first')
    .option('--limit <n>', 'list at most this many', positiveInteger)
    .option('--folder <path>', 'only those from this folder, from below it or from its worktrees', (given) =>
      path.resolve(given),
    )
    .addOption(new Option('--agent <agent>', "only this agent's").choices(SOURCES))
    .option(
      '--since <day>',
      'only those with a message on or after this day, such as 7d, yesterday or 2027-03-01',
    )
    .option('--until <day>', 'only those with a message on or before this day')
    .option('--sessions', 'give each session of a chat its own line, as --json always does')
    .option('--json', 'print JSON')
    .action(list);

  program
    .command('show')
    .description('print a chat')
    .argument('<chat>', "its id, the start of its id, or the agent's session id")
    .option('--json', 'print JSON')
    .action(async (chat: string, options: { json?: boolean }) => {
      const [whole, { chatAsMarkdown }] = await Promise.all([
        call('chats.get', { chat }),
        import('#shared/transcript.ts'),
      ]);
      await report(options, whole, () => chatAsMarkdown(whole, { verbatim: true }));
    });

  program
    .command('rename')
    .description('give a chat a title')
    .arguments('<chat> <title>')
    .action((chat: string, title: string) => call('chats.rename', { chat, title }));

  program
    .command('move')
    .description('move a chat to a project, creating it if need be, or with none given out of its project')
    .arguments('<chat> [project]')
    .action(async (chat: string, project?: string) => {
      const { released } = await call('chats.move', { chats: [chat], project: project ?? null });
      tell(project ? `Moved to ${project}.` : 'It is in no project now.');
      if (released > 0) tell('It is no longer private.');
    });

  for (const [verb, mark, effect] of MARKS) {
    program
      .command(verb)
      .description(effect)
      .argument('<chats...>')
      .option('--undo', 'take that back')
      .action(async (chats: string[], { undo = false }) => {
        await call('chats.mark', { chats, mark, on: !undo });
      });
  }
}

type ListOptions = Pick<Input<'chats.list'>, 'folder' | 'since' | 'until' | 'limit'> & {
  agent?: ChatFilter['source'];
  sessions?: boolean;
  json?: boolean;
};

async function list({
  limit = 100_000,
  agent: source,
  sessions,
  json,
  ...filters
}: ListOptions): Promise<void> {
  const days = await daysOf(filters);
  const chats = await call('chats.list', { limit, source, folded: !json && !sessions, ...filters, ...days });
  const none = source || Object.keys(filters).length > 0 ? 'No chat matches.' : NO_CHATS;
  await report({ json }, chats, () => chats.map(chatLine).join('\n') || none);
}

/** A month or a year counts whole, and `7d` is the day that many days ago. */
async function daysOf({ since, until }: Pick<ListOptions, 'since' | 'until'>) {
  if (since === undefined && until === undefined) return {};
  const { requiredPeriod } = await import('../../../features/search/dates.ts');
  const first = (time: string) => dayOf(new Date(requiredPeriod(time, new Date()).start));
  const last = (time: string) =>
    /^\d+[a-z]$/i.test(time) ? first(time) : dayOf(new Date(requiredPeriod(time, new Date()).end - 1));
  return { since: since && first(since), until: until && last(until) };
}

export const NO_CHATS =
  'No chats yet. Run `afterword agents enable claude-code codex`, then `afterword import`.';

export function chatLine({
  id,
  updatedAt,
  source,
  project,
  privateTo,
  title,
  isUnderParent,
}: Output<'chats.list'>[number]): string {
  return columns(
    id,
    localDay(updatedAt),
    sourceName(source).padEnd(11),
    project && `[${project}]`,
    privateTo.length > 0 && '(private)',
    isUnderParent === true && '└ fork:',
    clip(title, 80),
  );
}
