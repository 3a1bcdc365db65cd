import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { ensurePrivateFolder } from '../files/private-folder.ts';

// On Windows any account can take a pipe's name while it is free. So each host makes up a new one, and notes it in
// the private folder with its process id.

/** Where to listen. The caller holds the host lock, so whatever is there was left by an earlier host. */
export function claimAddress(socket: string): string {
  ensurePrivateFolder(path.dirname(socket));
  fs.rmSync(socket, { force: true });
  if (process.platform !== 'win32') return socket;
  const pipe = String.raw`\\.\pipe\afterword-${randomUUID()}`;
  fs.writeFileSync(socket, JSON.stringify({ pipe, pid: process.pid }));
  return pipe;
}

/** Where to call, unless what answers there could be another user's. */
export function hostAddress(socket: string): string | undefined {
  if (process.platform === 'win32') return pipeOfLivingHost(socket);
  // A long workspace path puts the socket under /tmp, where another user could have made its folder first.
  const owner = fs.lstatSync(path.dirname(socket), { throwIfNoEntry: false })?.uid;
  return owner === process.getuid?.() ? socket : undefined;
}

function pipeOfLivingHost(note: string): string | undefined {
  try {
    const { pipe, pid } = JSON.parse(fs.readFileSync(note, 'utf8')) as { pipe: string; pid: number };
    process.kill(pid, 0); // Throws if it has ended, or is another account's.
    return pipe;
  } catch {
    return undefined;
  }
}
