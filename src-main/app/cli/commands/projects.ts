import fs from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import type { Folders, FolderSummary, Project } from '#shared/api/projects.ts';
import { AfterwordError } from '#shared/errors.ts';
import { describeContents } from '#shared/folder-contents.ts';
import { count, findNamed } from '#shared/text.ts';
import { call } from '../core.ts';
import { columns, confirm, report, tell } from '../terminal.ts';
import { finishErasing, whileScrubbing } from './erasure.ts';
import { removeWrittenOption, withWrittenFiles } from './written-files.ts';
import type { WrittenFileOptions } from './written-files.ts';

export function projectCommands(program: Command): void {
  manageProjects(
    program.command('projects').description('list, rename and remove projects, or keep them private'),
  );

  program
    .command('folders')
    .description('list linked and excluded folders, and suggest links')
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) =>
      report(options, await call('folders.list'), describeFolders),
    );

  program
    .command('link')
    .description('send new chats from a folder to a project, creating it if need be')
    .argument('<folder>', 'the folder', fullPath)
    .argument('<project>', "the project's name")
    .option('--existing', "also move the folder's chats that are in no project")
    .action(link);

  program
    .command('unlink')
    .description("remove a folder's link to a project, or with none given all of its links")
    .argument('<folder>', 'the folder', fullPath)
    .argument('[project]', "the project's name")
    .action((folder: string, project?: string) => call('folders.unlink', { folder, project }));

  program
    .command('relink')
    .description('say where a folder has moved: its links and notes follow, and its chats continue there')
    .argument('<from>', 'where it was', fullPath)
    .argument('<to>', 'where it is now', fullPath)
    .action((from: string, to: string) => call('folders.relink', { from, to }));

  program
    .command('exclude')
    .description('import nothing more from a folder or from below it')
    .argument('<folder>', 'the folder', fullPath)
    .option('--erase', 'also erase, for good, the chats and notes that came from it')
    .option('--with-unplaced', 'with --erase: also the chats whose folder is unknown')
    .addOption(removeWrittenOption())
    .option('--yes', 'erase without asking')
    .action(exclude);

  program
    .command('include')
    .description('import from an excluded folder again')
    .argument('<folder>', 'the folder', fullPath)
    .action(async (folder: string) => {
      await call('folders.include', { folder });
      tell('Run `afterword import` to bring in the sessions that were skipped.');
    });
}

function manageProjects(group: Command): void {
  group
    .command('list', { isDefault: true })
    .description('list projects')
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) =>
      report(options, await call('projects.list'), describeProjects),
    );

  group
    .command('rename')
    .description('give a project another name')
    .arguments('<project> <name>')
    .action(async (project: string, name: string) =>
      call('projects.rename', { project: (await projectNamed(project)).id, name }),
    );

  group
    .command('private')
    .description('keep a project from models, and from agents that work elsewhere')
    .argument('<project>')
    .option('--undo', 'take that back')
    .action(async (project: string, { undo = false }) =>
      call('projects.setPrivate', { project: (await projectNamed(project)).id, private: !undo }),
    );

  group
    .command('remove')
    .description('remove a project and its links; its chats and notes stay, in no project')
    .argument('<project>')
    .option('--yes', 'do not ask')
    .action(async (name: string, options: { yes?: boolean }) => {
      const project = await projectNamed(name);
      const warning = project.private ? ' Its chats stay private until you move them.' : '';
      await confirm(options, `Remove the project ${project.name}?${warning}`);
      await call('projects.remove', { project: project.id });
    });
}

export async function projectNamed(name: string): Promise<Project> {
  const project = findNamed(await call('projects.list'), name);
  if (!project) throw new AfterwordError('not-found', `There is no project named ${name}.`);
  return project;
}

function fullPath(folder: string): string {
  // An unset shell variable would otherwise mean the current folder.
  if (!folder) throw new InvalidArgumentError('It must not be empty.');
  return path.win32.isAbsolute(folder) ? folder : path.resolve(folder);
}

async function link(folder: string, project: string, { existing = false }): Promise<void> {
  const { moved, projects } = await call('folders.link', { folder, project, existing });
  if (projects > 1)
    tell(
      `${folder} now has ${projects} projects, so Afterword will not choose one for its chats. Take one away with \`afterword unlink FOLDER PROJECT\`.`,
    );
  else tell(`New chats from ${folder} go to ${project}.${existing ? ` Moved ${count(moved, 'chat')}.` : ''}`);
  if (!fs.existsSync(folder)) tell('That folder is not on this computer.');
}

interface ExcludeOptions extends WrittenFileOptions {
  erase?: boolean;
  withUnplaced?: boolean;
}

async function exclude(folder: string, options: ExcludeOptions): Promise<void> {
  const { withUnplaced = false } = options;
  await call('folders.exclude', { folder });
  const held = await call('folders.contents', { folder });
  const contents = describeContents(held, { withUnplaced });
  if (held.unplaced && !withUnplaced) {
    const unplaced = count(held.unplaced, 'chat');
    tell(`${unplaced} of unknown origin may have run there too, and will stay without --with-unplaced.`);
  }
  if (!contents) return;
  if (!options.erase) return tell(`Afterword still holds ${contents} from it. Add --erase to erase them.`);
  await confirm(options, `Erase ${contents} from ${folder} for good?`);
  const erasure = { folder, withUnplaced };
  await withWrittenFiles(erasure, options, () => whileScrubbing(call('folders.erase', erasure)));
  await finishErasing();
  tell(`Erased ${contents}. The agents' own files still hold them.`);
}

function describeProjects(projects: Project[]): string {
  const line = (project: Project) =>
    columns(project.name, describeContents(project), project.private && 'private');
  return projects.map(line).join('\n') || 'No projects yet. `afterword link FOLDER PROJECT` makes one.';
}

function describeFolders({ linked, suggested, excluded }: Folders): string {
  const line = (summary: FolderSummary, projects: { name: string }[] = []) =>
    columns(
      summary.folder,
      ...projects.map(({ name }) => `[${name}]`),
      describeContents(summary),
      summary.missing && '(not found)',
    );
  const sections = Object.entries({
    Linked: linked.map((each) => line(each, each.projects)),
    'Not linked': suggested.map((each) => line(each)),
    Excluded: excluded.map((each) => line(each)),
  }).filter(([, lines]) => lines.length > 0);
  return (
    sections.map(([heading, lines]) => [heading, ...lines].join('\n  ')).join('\n\n') || 'No folders yet.'
  );
}
