// Runs the Playwright tests. Arguments are passed on. What they need is installed first, while there is a terminal to ask in.
import { spawnSync } from 'node:child_process';
import { messageOf } from '#shared/errors.ts';
import { electronExecutable } from './setup/electron.ts';
import { hasDisplay, installXvfb } from './setup/system.ts';

try {
  electronExecutable();
  if (!hasDisplay()) installXvfb();
  const args = ['node_modules/@playwright/test/cli.js', 'test', ...process.argv.slice(2)];
  process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
