import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { projectRoot } from './scratch.ts';

/** Builds the Linux package in a folder, under a name with a space in it. Gives the path of its command. */
export function packageInto(folder: string): string {
  execFileSync(process.execPath, ['scripts/package.ts', '--dir', `--config.directories.output=${folder}`], {
    cwd: projectRoot,
    stdio: 'pipe',
  });
  const unpacked = fs.readdirSync(folder).find((name) => name.endsWith('-unpacked')) ?? '';
  fs.renameSync(path.join(folder, unpacked), path.join(folder, 'My Apps'));
  return path.join(folder, 'My Apps/resources/bin/afterword');
}
