// npm runs this before it packs the project or installs it from git, and does not always install the build's tools first.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (existsSync('node_modules/rolldown')) {
  execSync('npm run --silent build', { stdio: 'inherit' });
} else {
  // This runs `prepare` again. Its output is kept off stdout, where `npm pack` prints the tarball's name.
  execSync('npm ci --include=dev --no-global --location=project --prefix=. --no-dry-run --loglevel=error', {
    stdio: [0, 2, 2],
  });
}
