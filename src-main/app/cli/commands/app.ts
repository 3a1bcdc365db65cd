import { once } from 'node:events';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Command } from 'commander';
import { AfterwordError } from '#shared/errors.ts';

export function launcherCommands(program: Command): void {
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
  const installed = process.versions.electron !== undefined;
  // Under plain Node the `electron` package gives the path of its runtime, which it downloads on first use.
  const file = installed ? process.execPath : (createRequire(import.meta.filename)('electron') as string);
  const args = [
    ...(installed ? [] : [path.join(import.meta.dirname, '../..')]),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), // Chromium's sandbox refuses to start as root.
    ...extra,
  ];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(file, args, { env, detached: true, stdio: 'ignore' });
  await once(app, 'spawn');
  app.unref();
}
