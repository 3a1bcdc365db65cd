// npm runs this before it packs the project or installs it from git, and does not always install the build's tools first.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { installDependencies } from './dependencies.mjs';

if (existsSync('node_modules/rolldown')) {
  execSync('npm run --silent build', { stdio: 'inherit' });
} else {
  installDependencies();
}
