import fs from 'node:fs';
import path from 'node:path';
import { Argument, Option } from 'commander';
import type { Command } from 'commander';
import type { AgentSettings, ImportReport, SessionCounts } from '#shared/api/import.ts';
import { AfterwordError } from '#shared/errors.ts';
import { describeAddedFolder, IMPORT_WINDOWS, KEEPS, WINDOW_NAMES } from '#shared/import-labels.ts';
import type { ImportWindow, Keep } from '#shared/import-labels.ts';
import { AGENT_IDS, AGENT_NAMES, MAIN_AGENTS } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { thisMachine } from '../../../platform/workspace/paths.ts';
import { call, core } from '../core.ts';
import { askYesOrNo, report, tell, withProgress } from '../terminal.ts';
import { finishErasing, whileScrubbing } from './erasure.ts';
import { withMeaningProgress } from './meaning.ts';
import { missingFolders } from './missing-folders.ts';

interface EnableOptions {
  window?: ImportWindow;
  project?: string | false;
  rescue?: boolean;
  keep?: Keep;
  erase?: boolean;
}

export function importCommands(program: Command): void {
  agentCommands(program.command('agents').description('see and choose which agents are imported'));

  program
    .command('import')
    .description('import what is new from the agents that are switched on')
    .option('--recheck', 'read every session again, which never makes a duplicate')
    .option('--wait', 'return only once all of it can be found by meaning too, if that is on')
    .option('--dry-run', 'list the sessions that would be read, and change nothing')
    .option('--json', 'print JSON')
    .action(runImport);
}

function agentCommands(group: Command): void {
  const agent = (name: string) => new Argument(name).choices(AGENT_IDS);

  group
    .command('list', { isDefault: true })
    .description("show each agent's settings, and how many sessions each window covers")
    .option('--json', 'print JSON')
    .action(listAgents);

  group
    .command('enable')
    .description('switch agents on, or change their settings')
    .addArgument(agent('<agents...>'))
    .addOption(new Option('--window <window>', 'which sessions to import').choices(IMPORT_WINDOWS))
    .option('--project <name>', 'the project for sessions whose folder has no link')
    .option('--no-project', 'put those sessions in no project')
    .option('--rescue', 'bring back the prompts of sessions that the agent has deleted')
    .option('--no-rescue', 'stop recovering them')
    .addOption(
      new Option(
        '--keep <what>',
        'work: also keep the diffs of edits and the errors of failed commands',
      ).choices(KEEPS),
    )
    .option('--erase', 'with --keep conversation: erase the diffs and errors that were kept, without asking')
    .action(async (agents: AgentId[], { window, project, rescue, keep, erase }: EnableOptions) => {
      if (erase && keep !== 'conversation')
        throw new AfterwordError('invalid-input', '--erase goes with --keep conversation.');
      await call('agents.configure', {
        agents,
        enabled: true,
        window,
        project: project === false ? null : project,
        rescue,
        keep,
      });
      if (keep === 'conversation') await offerToEraseWork(agents, erase);
      await addOwnFolders();
      for (const { id, enabled, window, rescue, keep } of await call('agents.list'))
        if (enabled)
          tell(
            `${AGENT_NAMES[id]} is on: ${WINDOW_NAMES[window].toLowerCase()}${rescue ? ', with rescue' : ''}${keep === 'work' ? ', keeping edits and errors' : ''}.`,
          );
      tell('Run `afterword import` to import now. The app and `afterword serve` do so by themselves.');
    });

  group
    .command('disable')
    .description('switch agents off, which deletes nothing')
    .addArgument(agent('<agents...>'))
    .action((agents: AgentId[]) => call('agents.configure', { agents, enabled: false }));

  group
    .command('add-folder')
    .description("also import from another of the agent's folders, such as a second profile")
    .addArgument(agent('<agent>'))
    .argument('<folder>')
    .action(async (id: AgentId, folder: string) =>
      tell(describeAddedFolder(await call('agents.addFolder', { agent: id, folder: path.resolve(folder) }))),
    );

  group
    .command('remove-folder')
    .description('stop importing from an added folder')
    .addArgument(agent('<agent>'))
    .argument('<folder>')
    .action((id: AgentId, folder: string) =>
      call('agents.removeFolder', { agent: id, folder: path.resolve(folder) }),
    );
}

async function offerToEraseWork(agents: AgentId[], isDecided = false): Promise<void> {
  const settings = (await call('agents.list')).filter(({ id }) => agents.includes(id));
  const steps = settings.reduce((sum, { kept }) => sum + kept.steps, 0);
  if (!isDecided) {
    if (steps === 0) return;
    const stored = `The diffs and errors of ${count(steps, 'step')} are still stored.`;
    if (!process.stdin.isTTY) return tell(`${stored} Add --erase to erase them.`);
    if (!(await askYesOrNo(`${stored} Erase them for good, here and on your other computers?`))) return;
  }
  const erased = await whileScrubbing(call('erasure.keptWork', { agents }));
  await finishErasing();
  tell(`Erased the diffs and errors of ${count(erased.steps, 'step')}.`);
}

/** The app or `serve` may have started without this shell's `CLAUDE_CONFIG_DIR` or the like. */
async function addOwnFolders(): Promise<void> {
  await call('host.state');
  if (core.host) return;
  const settings = await call('agents.list');
  const { agents } = await import('../../../agents/registry.ts');
  for (const { id, enabled, folders } of settings) {
    if (!enabled || !process.env[agents[id].rootVariable]) continue;
    const folder = agents[id].defaultRoot(thisMachine());
    if (folders.some((known) => known.path === folder) || !fs.existsSync(folder)) continue;
    await call('agents.addFolder', { agent: id, folder });
    tell(`Added ${folder} to the folders of ${AGENT_NAMES[id]}.`);
  }
}

async function listAgents(options: { json?: boolean }): Promise<void> {
  const settings = await call('agents.list');
  const agents = await Promise.all(
    settings.map(async (agent) => ({ ...agent, counts: await call('agents.count', { agent: agent.id }) })),
  );
  await report(options, agents, () => agents.map(describeAgent).join('\n\n'));
}

function describeAgent(agent: AgentSettings & { counts: SessionCounts }): string {
  const { id, enabled, folders, window, project, rescue, keep, counts } = agent;
  if (!enabled && !agent.found && !MAIN_AGENTS.includes(id))
    return `${AGENT_NAMES[id]} (${id}): off, and not found on this computer`;
  const rescuable = count(counts.rescuable[window], 'deleted session');
  return [
    `${AGENT_NAMES[id]} (${id}): ${enabled ? 'on' : 'off'}`,
    ...folders.map(
      (folder) => `  Folder   ${folder.path}${folder.found ? '' : ' (not found on this computer)'}`,
    ),
    ...agent.offeredFolders.map(
      (folder) => `  To import the desktop app's sessions too: afterword agents add-folder ${id} "${folder}"`,
    ),
    ...IMPORT_WINDOWS.map(
      (each) =>
        `  ${each === window ? '* ' : '  '}${each.padEnd(7)}${WINDOW_NAMES[each]}: ${count(counts.windows[each], 'session')}`,
    ),
    `  Keep     ${keep === 'work' ? 'conversation, edits and errors' : 'conversation'}`,
    `  Project  ${project?.name ?? 'No project'}`,
    ...(rescue === null ? [] : [`  Rescue   ${rescue ? 'on' : 'off'} (${rescuable} in the prompt log)`]),
  ].join('\n');
}

async function runImport(options: {
  recheck?: boolean;
  wait?: boolean;
  dryRun?: boolean;
  json?: boolean;
}): Promise<void> {
  const { recheck, dryRun } = options;
  if (!dryRun) await addOwnFolders();
  const result = await withProgress(call('import.run', { recheck, dryRun }), describeProgress);
  if (result.sessions.length === 0) await explainNothingRead();
  for (const { path: file, cause } of result.problems) tell(`${file}: ${cause}`);
  await report(options, result, dryRun ? describeDryRun : describeImport);
  if (options.wait && !dryRun) await withMeaningProgress(call('meaning.catchUp'));
}

async function describeProgress(): Promise<string> {
  const { done, waiting, pausedWhile } = await call('import.status');
  return pausedWhile ? `Paused while ${pausedWhile}` : `Read ${done} of ${count(done + waiting, 'session')}`;
}

async function explainNothingRead(): Promise<void> {
  const enabled = (await call('agents.list')).filter((agent) => agent.enabled);
  if (enabled.length === 0)
    tell(
      `No agent is switched on. Run \`afterword agents enable ${MAIN_AGENTS.join(' ')}\`, or see \`afterword agents\` for others.`,
    );
  for (const sentence of enabled.flatMap(missingFolders)) tell(sentence);
}

function describeDryRun({ sessions }: ImportReport): string {
  return [...sessions.map(({ file }) => file), `${count(sessions.length, 'session')} would be read.`].join(
    '\n',
  );
}

function describeImport({ sessions, newChats, newMessages }: ImportReport): string {
  return `Read ${count(sessions.length, 'session')}: ${count(newChats, 'new chat')}, ${count(newMessages, 'new message')}.`;
}
