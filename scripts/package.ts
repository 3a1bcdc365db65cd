// Packages the built app for this system. Arguments are passed on to electron-builder.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { electronExecutable } from './setup/electron.ts';

const executable = electronExecutable();
const args = process.argv.slice(2);

// Where Electron cannot be downloaded, neither can electron-builder's copy of it.
if (process.env.ELECTRON_OVERRIDE_DIST_PATH) {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const version = execFileSync(executable, ['-p', 'process.versions.electron'], {
    env,
    encoding: 'utf8',
  }).trim();
  args.push(`--config.electronDist=${path.dirname(executable)}`, `--config.electronVersion=${version}`);
}
execFileSync(process.execPath, ['node_modules/electron-builder/cli.js', '--publish', 'never', ...args], {
  stdio: 'inherit',
});
