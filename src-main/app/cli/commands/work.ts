import path from 'node:path';
import { Option } from 'commander';
import type { Command } from 'commander';
import type { DigestRequest } from '#shared/api/digest.ts';
import type { Blame, FileChange } from '#shared/api/work.ts';
import { describeChange, describeUnexplained } from '#shared/blame.ts';
import { localTime } from '#shared/days.ts';
import { digestAsMarkdown } from '#shared/digest.ts';
import { sourceName } from '#shared/model.ts';
import { clip } from '#shared/text.ts';
import { projectOrFolder } from '../arguments.ts';
import { call } from '../core.ts';
import { columns, print, report } from '../terminal.ts';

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
      await report(options, found.changes, () => describeBlame(found, first === undefined));
    });

  program
    .command('digest')
    .description('print what was done in each project, as Markdown')
    .option('--since <time>', 'such as 7d, yesterday or 2027-03-01', '7d')
    .option('--project <name>', 'only this project, repository or folder', projectOrFolder)
    .addOption(new Option('--polish', "have the assistant's model word it as a report").conflicts('json'))
    .option('--json', 'print JSON')
    .action(
      async ({ since, project, polish, json }: DigestRequest & { polish?: boolean; json?: boolean }) => {
        if (!polish) return report({ json }, await call('digest.get', { since, project }), digestAsMarkdown);
        const { inertMarkdown } = await import('#shared/inert-markdown.ts');
        await print(inertMarkdown(await call('assistant.polish', { since, project })));
      },
    );
}

function describeBlame(found: Blame, isWholeFile: boolean): string {
  const parts = [...found.changes.map(describe), ...describeUnexplained(found, isWholeFile)];
  return parts.join('\n\n') || 'No chat is known to have changed it.';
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
