import type { Command } from 'commander';
import type { OwnKind } from '#shared/api/notes.ts';
import type { Placing, Rule, RuleSuggestion } from '#shared/api/rules.ts';
import { localDay } from '#shared/days.ts';
import { AfterwordError } from '#shared/errors.ts';
import { rulesAsMarkdown } from '#shared/rules.ts';
import { count } from '#shared/text.ts';
import { projectOrFolder } from '../arguments.ts';
import { call } from '../core.ts';
import { columns, print, printJson, report, tell } from '../terminal.ts';
import { finishErasing, whileScrubbing } from './erasure.ts';

interface Options {
  project?: string;
  all?: boolean;
  message?: string;
  markdown?: boolean;
  json?: boolean;
}

const PROJECT = '--project <project>';
const NO_RULES = 'No rules yet. Add one with: afterword rules add "Use pnpm, never npm."';

export function ruleCommands(program: Command): void {
  const rules = program
    .command('rules')
    .description('list, write or remove the rules that every connected agent is given');
  rules
    .command('list', { isDefault: true })
    .description('print the rules')
    .option(PROJECT, 'only those that hold in this project or folder')
    .option('--markdown', 'print them for CLAUDE.md or AGENTS.md')
    .option('--json', 'print JSON')
    .action(list);

  writingCommands(rules, 'rule');

  rules
    .command('remove')
    .description('erase a rule for good')
    .argument('<id>')
    .option('-y, --yes', 'has no effect: it never asks')
    .action(remove);

  rules
    .command('suggest')
    .description('print the corrections that you have made in several chats')
    .option('--json', 'print JSON')
    .action(async (options: Options) =>
      report(
        options,
        await call('rules.suggestions'),
        (all) => all.map(describeSuggestion).join('\n\n') || 'Nothing to suggest.',
      ),
    );

  program
    .command('outdated')
    .description('mark a message or note as outdated, and say what holds now; with no id, list the marks')
    .argument('[id]', 'the message or note')
    .argument('[text]', 'what holds now')
    .option('--undo', 'take the mark off, and erase what was said to hold now')
    .option('--json', 'print the list as JSON')
    .action(outdated);
}

/** `add` and `edit`, for rules or for notes. */
export function writingCommands(parent: Command, kind: OwnKind): void {
  const noun = kind === 'rule' ? 'rule' : 'note';
  parent
    .command('add')
    .description(`write a ${noun}, for all projects unless you name one, and print its id`)
    .argument('[text]')
    .option(PROJECT, 'for this project or folder only')
    .option('--message <id>', "for this message's project, and with its text unless you give another")
    .option('--json', 'print JSON')
    .action(async (text: string | undefined, options: Options) => {
      if (options.message && options.project !== undefined && text === undefined)
        throw new AfterwordError('invalid-input', `Give the ${noun}'s text, or leave out --project.`);
      const id = await call('rules.write', {
        kind,
        text,
        place: placingOf(options) ?? 'all',
        madeFrom: options.message,
      });
      await report(options, { id }, () => id);
      if (options.project) await warnIfUnlinked(id);
    });

  parent
    .command('edit')
    .description(`reword a ${noun} that you wrote`)
    .argument('<id>')
    .argument('<text>')
    .option(PROJECT, 'also move it to this project or folder')
    .option('--all', 'also make it hold for all projects')
    .action((note: string, text: string, options: Options) =>
      call('rules.edit', { note, text, place: placingOf(options) }),
    );
}

function placingOf({ project, all, message }: Options): Placing | undefined {
  if (project !== undefined) return { project: projectOrFolder(project) };
  if (message !== undefined) return { beside: message };
  return all ? 'all' : undefined;
}

async function warnIfUnlinked(note: string): Promise<void> {
  const { folder, projectId, project } = await call('notes.get', { note });
  const { linked } = await call('folders.list');
  if (!folder && !linked.some(({ projects }) => projects.some(({ id }) => id === projectId)))
    tell(
      `No folder is linked to ${project} on this computer, so new sessions will not be given this. Link one with \`afterword link FOLDER PROJECT\`.`,
    );
}

async function list(options: Options): Promise<void> {
  const rules = await call('rules.list', { project: options.project && projectOrFolder(options.project) });
  if (options.json) return printJson(rules);
  if (rules.length === 0) return tell(NO_RULES);
  if (!options.markdown) return print(rules.map(describeRule).join('\n'));
  // The file is checked in, where others read it.
  const shared = rules.filter(({ privateTo }) => options.project || privateTo.length === 0);
  await print(rulesAsMarkdown(shared));
  if (shared.length < rules.length) tell('The rules of a private project are printed only with --project.');
}

function describeRule({ id, appliesTo, isGiven, text }: Rule): string {
  return columns(
    id,
    `[${appliesTo ?? 'all projects'}]`,
    isGiven ? null : '(outdated or withheld)',
    text.replaceAll('\n', '\n    '),
  );
}

async function remove(id: string): Promise<void> {
  const rule = (await call('rules.list')).find((each) => each.id === id.trim().toLowerCase());
  if (!rule) throw new AfterwordError('not-found', `There is no rule ${id}. \`afterword rules\` lists them.`);
  await whileScrubbing(call('erasure.erase', { notes: [rule.id] }));
  await finishErasing();
  tell('The rule is erased. Sessions that are open keep it until they end or are compacted.');
}

function describeSuggestion({ text, said, project }: RuleSuggestion): string {
  const heading = columns(`In ${count(said.length, 'chat')}`, `[${project ?? 'several projects'}]`, text);
  return [heading, ...said.slice(0, 3).map((each) => `    ${each.messageId}  ${each.text}`)].join('\n');
}

async function outdated(
  id: string | undefined,
  holdsNow: string | undefined,
  options: { undo?: boolean; json?: boolean },
): Promise<void> {
  if (options.undo && (id === undefined || holdsNow !== undefined))
    throw new AfterwordError('invalid-input', '--undo takes the id of a message or note, and no text.');
  if (id === undefined) {
    return report(
      options,
      await call('recall.outdated'),
      (marks) =>
        marks.map((mark) => columns(mark.id, localDay(mark.at), mark.holdsNow?.text ?? null)).join('\n') ||
        'Nothing is marked as outdated.',
    );
  }
  if (options.undo) {
    await call('recall.unmarkOutdated', { ids: [id] });
    await finishErasing();
  } else await call('recall.markOutdated', { ids: [id], holdsNow });
  tell(options.undo ? 'It is not marked as outdated.' : 'It is marked as outdated.');
}
