import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { AfterwordError } from '#shared/errors.ts';
import { installedApp } from '../../../platform/launcher/own-command.ts';
import { tell } from '../terminal.ts';

const ABORTS_WITHIN_MS = 1_000;
const APPARMOR_RESTRICTION = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

export function appCommands(program: Command): void {
  program
    .command('app')
    .description('open the window')
    .argument('[arguments...]', 'an afterword:// link, or after "--" switches for Electron')
    .action(openApp);
}

async function openApp(extra: string[]): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new AfterwordError(
      'unavailable',
      'There is no display for the window. Every other command works without one.',
    );
  }
  const { spawn } = await import('node:child_process');
  const installed = installedApp();
  const file = installed ?? (await electronFromNpm());
  const args = [
    ...(installed ? [] : [path.join(import.meta.dirname, '../..')]),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), // Chromium's sandbox refuses to start as root.
    ...extra,
  ];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(file, args, { env, detached: true, stdio: 'ignore' });
  await once(app, 'spawn');
  const exit = once(app, 'exit').then(() => app.exitCode === 0);
  const hasOpened = await Promise.race([exit, sleep(ABORTS_WITHIN_MS, true, { ref: false })]);
  app.unref();
  if (!hasOpened)
    throw new AfterwordError('failed', whyItEnded(file, app.signalCode ?? `status ${app.exitCode}`));
}

/** Under plain Node the `electron` package gives the path of its runtime, which is downloaded on first use. */
async function electronFromNpm(): Promise<string> {
  const { downloadElectron, hasElectron } = await import('../../../platform/launcher/electron-download.ts');
  const require = createRequire(import.meta.filename);
  const electronPackage = path.dirname(require.resolve('electron'));
  if (!hasElectron(electronPackage)) {
    tell('Downloading Electron, which draws the window. This happens once.');
    const failure = downloadElectron(electronPackage);
    if (failure) throw new AfterwordError('unavailable', failure);
  }
  return require('electron') as string;
}

function whyItEnded(file: string, ending: string): string {
  const said = `The window ended at once, with ${ending}.`;
  const isRestricted =
    fs.existsSync(APPARMOR_RESTRICTION) && fs.readFileSync(APPARMOR_RESTRICTION, 'utf8').trim() === '1';
  if (!isRestricted) return `${said} Run ${file} yourself to see why.`;
  return `${said} AppArmor denies it a sandbox. Save this as /etc/apparmor.d/afterword, then run \`sudo systemctl reload apparmor\`:

abi <abi/4.0>,
profile afterword "${file}" flags=(unconfined) { userns, }`;
}
