import { exec } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { cached } from '../../scripts/setup/cache.ts';
import type { Computer } from './computer.ts';
import { projectRoot } from './scratch.ts';

const RELEASED_COMMIT = '27eab400795e1a000d421c08608a662e622eab08';

const run = promisify(exec);

/** The released version, for a `Computer`'s `command`. The first call builds it from this repository's history. */
export async function releasedCommand(): Promise<Computer['command']> {
  const folder = await cached(`release-${RELEASED_COMMIT.slice(0, 7)}-${process.arch}`, build);
  return [process.execPath, path.join(folder, 'bin/afterword.cjs')];
}

async function build(folder: string) {
  const git = (args: string) => run(`git ${args}`, { cwd: projectRoot });
  // A shallow clone lacks it.
  await git(`cat-file -e ${RELEASED_COMMIT}`).catch(() => git(`fetch origin ${RELEASED_COMMIT}`));
  const archive = path.join(folder, 'source.tar');
  await git(`archive --output="${archive}" ${RELEASED_COMMIT}`);
  await run('tar -xf source.tar && npm ci --include=dev --no-audit --no-fund', { cwd: folder });
  await run('npm prune --omit=dev --ignore-scripts --no-audit --no-fund', { cwd: folder });
  fs.rmSync(archive);
}
