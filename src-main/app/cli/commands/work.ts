import path from 'node:path';
import type { Command } from 'commander';
import type { Blame, FileChange } from '#shared/api/work.ts';
import { describeChange, describeLines } from '#shared/blame.ts';
import { localTime } from '#shared/days.ts';
import { sourceName } from '#shared/model.ts';
import { clip } from '#shared/text.ts';
import { call } from '../core.ts';
import { columns, report } from '../terminal.ts';

export function workCommands(program: Command): void {
  program
    .command('blame')
    .description("name the chats behind a file's lines, with the prompt and the agent's reason")
    .argument('<place>', 'FILE, FILE:LINE or FILE:FIRST-LAST')
    .option('--json', 'print JSON')
    .action(async (place: string, options: { json?: boolean }) => {
      const [, file = place, first, last] = /^(.+):(\d+)(?:-(\d+))?$/.exec(place) ?? [];
      const lines = first === undefined ? {} : { first: Number(first), last: Number(last ?? first) };
      const found = await call('work.blame', { file: path.resolve(file), ...lines });
      await report(options, found.changes, () => describeBlame(found));
    });
}

function describeBlame({ changes, unexplained }: Blame): string {
  const rest = unexplained.length > 0 ? [`No chat is known to have made ${describeLines(unexplained)}.`] : [];
  return [...changes.map(describe), ...rest].join('\n\n') || 'No chat is known to have changed it.';
}

function describe(change: FileChange): string {
  const { chatId, at, source, title, prompt, reason } = change;
  const quoted = (label: string, text: string | null) =>
    text ? [`  ${label} ${text.replace(/\s+/g, ' ')}`] : [];
  return [
    columns(chatId, localTime(at), sourceName(source), clip(title, 80)),
    `  ${describeChange(change)}`,
    ...quoted('Asked: ', prompt),
    ...quoted('Reason:', reason),
  ].join('\n');
}
