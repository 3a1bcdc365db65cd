// Plain JavaScript, because it runs on the machine's own Node, before the project's is installed.
import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { installDependencies } from './dependencies.mjs';

const installed = 'node_modules/.package-lock.json';
if (existsSync(installed) && statSync(installed).mtimeMs >= statSync('package-lock.json').mtimeMs) {
  execSync('npm run --silent build', { stdio: 'inherit' });
} else {
  console.error('Installing and building Afterword. This happens once, and takes a minute or two…');
  installDependencies();
}
