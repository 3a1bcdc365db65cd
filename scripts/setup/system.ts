import { execFileSync, spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';

export const isRoot = process.getuid?.() === 0;

/** Where downloaded runtimes and test servers are kept between runs. */
export const cacheFolder = path.join(
  process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'),
  'afterword',
);

export function hasCommand(name: string): boolean {
  return spawnSync('sh', ['-c', 'command -v "$0"', name]).status === 0;
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Installs those of these Debian packages that are missing. */
export function installPackages(...names: string[]): void {
  if (!hasCommand('apt-get'))
    throw new Error(`Install these with your package manager first: ${names.join(', ')}.`);
  const missing = names.filter(
    (name) =>
      !spawnSync('dpkg-query', ['-Wf', '${Status}', name], { encoding: 'utf8' }).stdout.endsWith(
        ' installed',
      ),
  );
  if (missing.length === 0) return;
  console.error(`Installing ${missing.join(', ')}…`);
  const apt = (...args: string[]) => {
    const command = [
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '-qq',
      '-o',
      'DPkg::Lock::Timeout=600',
      ...args,
    ];
    execFileSync(isRoot ? 'env' : 'sudo', command, { stdio: ['inherit', 'ignore', 'inherit'] });
  };
  apt('update');
  apt('install', '-y', '--no-install-recommends', ...missing);
}

/** The same command, under Xvfb if this machine has no display. */
export function withDisplay(command: [string, ...string[]]): [string, ...string[]] {
  if (hasDisplay()) return command;
  if (!hasCommand('xvfb-run')) installPackages('xvfb', 'xauth');
  return ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24', ...command];
}
