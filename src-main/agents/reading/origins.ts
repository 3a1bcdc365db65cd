import path from 'node:path';
import { describeFile } from './session-files.ts';

/** Where the turns before some time were made, which a fork has copied without their folder. */
export interface Origin {
  folder: string | undefined;
  /** Unix milliseconds. */
  until: number;
}

export interface Fork {
  /** The file of the session that it copies, which may be gone. */
  parent: string;
  at: number;
}

/** The sessions that a file descends from, oldest first. */
export function forksBehind(file: string, forkIn: (file: string) => Fork | undefined): Fork[] {
  const forks: Fork[] = [];
  // Times that only fall rule out a circle.
  for (let fork = forkIn(file); fork && fork.at < (forks[0]?.at ?? Infinity); fork = forkIn(fork.parent))
    forks.unshift(fork);
  return forks;
}

/**
 * Where a fork's parent is now, as the root may have moved since its path was written: beside the fork, or in another
 * project, at the path's last `depth` names.
 */
export function parentBeside(file: string, written: string, depth: number): string {
  const names = written.split(/[\\/]/).slice(-depth);
  const beside = path.join(file, '..', names.at(-1) ?? '');
  return describeFile(beside) ? beside : path.join(file, ...names.map(() => '..'), ...names);
}
