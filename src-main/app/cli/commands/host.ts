import { Option } from 'commander';
import type { Command } from 'commander';
import { localTime } from '#shared/days.ts';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { KEY_HOMES } from '#shared/key-homes.ts';
import { count } from '#shared/text.ts';
import { workspacePaths } from '../../../platform/workspace/paths.ts';
import { HostConnection } from '../../host/connection.ts';
import { call, core } from '../core.ts';
import { report, tell } from '../terminal.ts';

export function hostCommands(program: Command): void {
  program
    .command('status')
    .description('say what the workspace holds and who is hosting it')
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) => report(options, await readStatus(), describeStatus));

  program
    .command('serve')
    .description('host the workspace with no window: live import, sync, hooks and the phone page')
    .addOption(new Option('--background').hideHelp())
    .action(({ background }: { background?: boolean }) => (background ? serveInBackground() : serve()));
}

async function readStatus() {
  // A locked or damaged workspace cannot count. The state is read last, as counting may be what finds damage.
  const [totals, importing, backups] = await Promise.allSettled([
    call('chats.totals'),
    call('import.status'),
    call('backup.status'),
  ]);
  const host = await call('host.state');
  const valueOf = <Value>(result: PromiseSettledResult<Value>) => {
    if (result.status === 'fulfilled') return result.value;
    if (host.state === 'unlocked' && codeOf(result.reason) !== 'locked') throw result.reason;
    return undefined;
  };
  return {
    ...host,
    protection: await call('security.protection'),
    hosted: !core.host,
    workspace: workspacePaths().root,
    chats: valueOf(totals)?.chats ?? null,
    messages: valueOf(totals)?.messages ?? null,
    waiting: valueOf(importing)?.waiting ?? null,
    lastBackup: valueOf(backups)?.backups[0]?.at ?? null,
    backupsOutdated: valueOf(backups)?.outdated ?? null,
  };
}

function describeStatus(status: Awaited<ReturnType<typeof readStatus>>): string {
  const lines = [`Workspace  ${status.workspace} (${status.state})`];
  if (status.state === 'read-only') lines.push(`           ${status.cause} ${status.remedy}`);
  lines.push(`Host       ${status.hosted ? `${status.role}, process ${status.pid}` : 'none'}`);
  lines.push(`Key        ${KEY_HOMES[status.protection.key]}`);
  if (status.chats !== null)
    lines.push(`Holds      ${count(status.chats, 'chat')}, ${count(status.messages ?? 0, 'message')}`);
  if (status.waiting) lines.push(`Waiting    ${count(status.waiting, 'session')}`);
  if (status.lastBackup) lines.push(`Backed up  ${localTime(status.lastBackup)}`);
  if (status.backupsOutdated)
    lines.push('           The backups may hold erased text: see `afterword backups`.');
  return lines.join('\n');
}

function onStopSignal(stop: () => Promise<void>): void {
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, () => void stop());
}

async function serve(): Promise<void> {
  const connection = new HostConnection('cli', 'serve');
  onStopSignal(() => connection.close());
  if (!(await connection.takeOver()))
    throw new AfterwordError('conflict', 'Afterword is already running for this workspace.');
  tell(`Hosting ${workspacePaths().root}. Press Ctrl+C to stop.`);
  await connection.host?.stopped;
}

async function serveInBackground(): Promise<void> {
  const { tryToHost } = await import('../../host/host.ts');
  const host = await tryToHost(workspacePaths(), 'background');
  if (host) onStopSignal(() => host.stop());
  await host?.stopped;
}
