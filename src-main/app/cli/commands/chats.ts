import type { Command } from 'commander';
import { localDay } from '#shared/days.ts';
import { sourceName } from '#shared/model.ts';
import type { ChatSummary } from '#shared/model.ts';
import { clip } from '#shared/text.ts';
import { chatAsMarkdown } from '#shared/transcript.ts';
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
    .option('--json', 'print JSON')
    .action(async (options: { limit?: number; json?: boolean }) => {
      const chats = await call('chats.list', { limit: options.limit ?? 100_000 });
      await report(options, chats, () => chats.map(chatLine).join('\n') || NO_CHATS);
    });

  program
    .command('show')
    .description('print a chat')
    .argument('<chat>', "its id, the start of its id, or the agent's session id")
    .option('--json', 'print JSON')
    .action(async (chat: string, options: { json?: boolean }) =>
      report(options, await call('chats.get', { chat }), (whole) =>
        chatAsMarkdown(whole, { verbatim: true }),
      ),
    );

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
      .action((chats: string[], { undo = false }) => call('chats.mark', { chats, mark, on: !undo }));
  }
}

export const NO_CHATS =
  'No chats yet. Run `afterword agents enable claude-code codex`, then `afterword import`.';

export function chatLine({ id, updatedAt, source, project, privateTo, title }: ChatSummary): string {
  return columns(
    id,
    localDay(updatedAt),
    sourceName(source).padEnd(11),
    project && `[${project}]`,
    privateTo.length > 0 && '(private)',
    clip(title, 80),
  );
}
