import path from 'node:path';

const RESPAWN_MS = 3_000;
let lastStart = 0;

/** The program and arguments that run this very build's `afterword` command. */
export function ownCommand(): { file: string; args: string[]; env: Record<string, string> } {
  return {
    file: process.execPath,
    args: [path.join(import.meta.dirname, 'cli.cjs')],
    env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  };
}

/** Starts a host that outlives this process. It exits at once if it finds another. */
export async function startBackgroundHost(): Promise<void> {
  if (Date.now() - lastStart < RESPAWN_MS) return;
  lastStart = Date.now();
  const { spawn } = await import('node:child_process');
  const { file, args, env } = ownCommand();
  spawn(file, [...args, 'serve', '--background'], {
    env: { ...process.env, ...env },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  }).unref();
}
