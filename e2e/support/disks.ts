import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import type { Computer } from './computer.ts';

export const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

/** Puts the workspace on a disk of 8 MB, which is mounted only for the processes of this computer. */
export async function smallDisk(computer: Computer) {
  fs.mkdirSync(computer.workspace);
  const script = 'mount -t tmpfs -o size=8m none "$0" && echo mounted && exec cat';
  const holder = spawn('unshare', ['-rm', 'sh', '-c', script, computer.workspace]);
  await once(holder.stdout, 'data');
  const enter = ['nsenter', '--preserve-credentials', '--user', '--mount', '--target', String(holder.pid)];
  computer.command.unshift(...enter);
  const filler = path.join(`/proc/${holder.pid}/root`, computer.workspace, 'filler');
  return {
    fill({ leaving = 0 } = {}) {
      expect(() => fs.writeFileSync(filler, Buffer.alloc(9_000_000))).toThrow('ENOSPC');
      fs.truncateSync(filler, fs.statSync(filler).size - leaving);
    },
    free: () => fs.rmSync(filler),
    remount: (mode: 'ro' | 'rw') =>
      expect(
        spawnSync('nsenter', [...enter.slice(1), 'mount', '-o', `remount,bind,${mode}`, computer.workspace])
          .status,
      ).toBe(0),
    [Symbol.dispose]: () => holder.kill(),
  };
}

// Permissions do not bind root, unless it gives up its power over them.
export const asMereOwner =
  process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
