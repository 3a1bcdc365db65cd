import path from 'node:path';
import { ownCommand } from '../launcher/own-command.ts';
import { workspacePaths } from '../workspace/paths.ts';

const RESPAWN_MS = 3_000;
let lastStart = 0;

/** Starts a host that outlives this process. It exits at once if it finds another. */
export async function startBackgroundHost(): Promise<void> {
  if (Date.now() - lastStart < RESPAWN_MS) return;
  lastStart = Date.now();
  const { spawn } = await import('node:child_process');
  const { file, script, env } = ownCommand();
  spawn(file, [script, 'serve', '--background'], {
    // It must not keep the caller's project from being deleted, or its drive from being removed.
    cwd: path.parse(file).root,
    env: { ...process.env, ...env, AFTERWORD_HOME: workspacePaths().root },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  }).unref();
}
