// Runs the Playwright tests, on a virtual display where there is no real one. Arguments are passed on.
import { spawnSync } from 'node:child_process';
import { electronExecutable } from './setup/electron.ts';
import { withDisplay } from './setup/system.ts';

electronExecutable();
const [file, ...args] = withDisplay([
  process.execPath,
  'node_modules/@playwright/test/cli.js',
  'test',
  ...process.argv.slice(2),
]);
process.exitCode = spawnSync(file, args, { stdio: 'inherit' }).status ?? 1;
