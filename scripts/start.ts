// Opens the app. With --demo it shows a sample history, in a workspace that is removed afterwards.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { messageOf } from '#shared/errors.ts';
import { createDemoWorkspace } from './demo/workspace.ts';
import { electronExecutable } from './setup/electron.ts';
import { hasDisplay, isRoot } from './setup/system.ts';

const NO_DISPLAY = `Afterword is built, but there is no display to open its window on. The command line needs none:

  bin/afterword.cjs agents enable claude-code codex
  bin/afterword.cjs import
  bin/afterword.cjs search "why did we drop Redis"
  bin/afterword.cjs --help`;

function openApp(variables: Record<string, string> = {}): void {
  // Chromium refuses to start its sandbox as root.
  const args = ['.', ...(isRoot ? ['--no-sandbox'] : [])];
  const executable = electronExecutable();
  process.on('SIGINT', () => {}); // Ctrl+C stops the app, after which we can still clean up.
  process.exitCode =
    spawnSync(executable, args, { stdio: 'inherit', env: { ...process.env, ...variables } }).status ?? 1;
}

try {
  if (!hasDisplay()) {
    console.log(NO_DISPLAY);
  } else if (process.argv.includes('--demo')) {
    using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'afterword-demo-'));
    openApp(createDemoWorkspace(scratch.path));
  } else {
    openApp();
  }
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
