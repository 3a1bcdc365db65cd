import { createHash } from 'node:crypto';
import os from 'node:os';
import path from 'node:path';

export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
}

export function thisMachine(): Machine {
  return { platform: process.platform, env: process.env, home: os.homedir() };
}

export interface WorkspacePaths {
  root: string;
  database: string;
  keys: string;
  hostLock: string;
  /** On Windows, a file that names the host's pipe. */
  socket: string;
  launcher: string;
  log: string;
}

// macOS allows 104 bytes, its terminating NUL included.
const LONGEST_SOCKET_PATH = 100;

export function workspacePaths(machine = thisMachine()): WorkspacePaths {
  const { join, resolve } = machine.platform === 'win32' ? path.win32 : path.posix;
  const root = resolve(machine.env.AFTERWORD_HOME || join(...defaultRoot(machine)));
  return {
    root,
    database: join(root, 'afterword.db'),
    keys: join(root, 'keys'),
    hostLock: join(root, 'host.lock'),
    socket: socketPath(root, machine),
    launcher: join(root, 'bin', machine.platform === 'win32' ? 'afterword.cmd' : 'afterword'),
    log: join(root, 'afterword.log'),
  };
}

// XDG_DATA_HOME is passed over: Codex starts MCP servers without it, and all must find one workspace.
function defaultRoot({ platform, home }: Machine): string[] {
  if (platform === 'darwin') return [home, 'Library', 'Application Support', 'Afterword'];
  if (platform === 'win32') return [home, 'AppData', 'Local', 'Afterword'];
  return [home, '.local', 'share', 'afterword'];
}

function socketPath(root: string, { platform }: Machine): string {
  if (platform === 'win32') return path.win32.join(root, 'run', 'host.pipe');
  const beside = `${root}/run/host.sock`;
  if (Buffer.byteLength(beside) <= LONGEST_SOCKET_PATH) return beside;
  return `/tmp/afterword-${createHash('sha256').update(root).digest('hex').slice(0, 24)}/host.sock`;
}
