import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { checkoutOf } from '../../platform/files/checkouts.ts';

export interface Origin {
  /** Undefined for lines that are not committed, or where git cannot tell. */
  commit?: { hash: string; subject: string; at: number };
  /** When the file was last committed before that. */
  after: number;
  /** From 0. */
  lines: number[];
}

const PATIENCE_MS = 10_000;
const MOST_COMMITS = 1_000;
const BLAMED = /^([\da-f]{40,64}) \d+ (\d+).*\n((?:[^\t\n].*\n)*)/gm;

/** Where git has some lines of a file from. Without git or a repository, they are all of unknown origin. */
export function originsOf(file: string, lines: number[]): Origin[] {
  const range = `${(lines[0] ?? 0) + 1},${(lines.at(-1) ?? 0) + 1}`;
  const blamed = git(file, 'blame', '--porcelain', '--no-textconv', '-w', '-M', '-L', range);
  if (!blamed) return [{ after: 0, lines }];

  const times = git(file, 'log', '--no-show-signature', `-${MOST_COMMITS}`, '--format=%at')
    .split('\n')
    .map((seconds) => Number(seconds) * 1000);
  const wanted = new Set(lines);
  const origins = new Map<string, Origin>();
  for (const [, hash = '', line, details = ''] of blamed.matchAll(BLAMED)) {
    const field = (name: string) => new RegExp(`^${name} (.*)`, 'm').exec(details)?.[1] ?? '';
    if (!origins.has(hash)) {
      const commit = /^0+$/.test(hash)
        ? undefined
        : { hash, subject: field('summary'), at: Number(field('author-time')) * 1000 };
      origins.set(hash, {
        commit,
        after: Math.max(0, ...times.filter((at) => at < (commit?.at ?? Infinity))),
        lines: [],
      });
    }
    if (wanted.has(Number(line) - 1)) origins.get(hash)?.lines.push(Number(line) - 1);
  }
  return [...origins.values()].filter((origin) => origin.lines.length > 0);
}

function git(file: string, ...args: string[]): string {
  const cwd = path.dirname(file);
  if (!checkoutOf(cwd)) return '';
  const { status, stdout } = spawnSync(
    'git',
    ['--literal-pathspecs', '-c', 'core.fsmonitor=false', ...args, '--', path.basename(file)],
    { cwd, encoding: 'utf8', timeout: PATIENCE_MS, maxBuffer: 2 ** 27, windowsHide: true },
  );
  return status === 0 ? stdout : '';
}
