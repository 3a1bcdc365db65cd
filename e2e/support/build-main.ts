import { execSync } from 'node:child_process';

export function setup() {
  execSync('npm run --silent build:main');
}
