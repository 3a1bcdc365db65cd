import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { codeOf } from '#shared/errors.ts';
import type { StorageFault } from '#shared/storage-fault.ts';
import type { WorkspacePaths } from './paths.ts';
import { FAULTS } from './storage-faults.ts';

const RESERVE_BYTES = 256 * 1024;
/** Well above the reserve, so that giving that up does not look like the end of the shortage. */
const LEAST_ROOM_BYTES = 4 * RESERVE_BYTES;

/** In bytes. */
export function roomIn(folder: string): number {
  const { blocks, bavail, bsize } = fs.statfsSync(folder);
  // Some network and FUSE file systems report no size at all.
  return blocks === 0 ? Infinity : bavail * bsize;
}

export function hasRoom(folder: string): boolean {
  return roomIn(folder) >= LEAST_ROOM_BYTES;
}

/** SQLite needs a little space even to read, so some is held back and given up when the disk is full. */
export function adjustReserve(folder: string): void {
  const reserve = path.join(folder, 'reserve');
  try {
    if (!hasRoom(folder)) fs.rmSync(reserve, { force: true });
    // Random, because a file system that compresses would hold nothing back for zeros.
    else if (!fs.existsSync(reserve)) fs.writeFileSync(reserve, randomBytes(RESERVE_BYTES), { mode: 0o600 });
  } catch {
    // Opening the database meets the same trouble, and reports it.
  }
}

// better-sqlite3 reads this once, when the process opens its first database.
process.env.SQLITE_USE_URI = '1';

const WITHOUT_LOCKS = `multipleciphers-${process.platform === 'win32' ? 'win32' : 'unix'}-none`;

/** How to open a database, and the pragmas that must come before the first read. Its folder may be read-only. */
export function sqliteAccess(file: string): { address: string; pragmas: string[] } {
  if (isWritable(path.dirname(file))) return { address: file, pragmas: [] };
  const url = pathToFileURL(file).href;
  // SQLite would make a log, unless told that nothing can change.
  if (!fs.existsSync(`${file}-wal`)) return { address: `${url}?immutable=1`, pragmas: [] };
  if (fs.existsSync(`${file}-shm`)) return { address: `${url}?mode=ro`, pragmas: [] };
  // A crash left the latest changes in the log, and nothing has it open. A connection that believes itself alone keeps
  // the log's index in memory, and without locks each of ours can.
  return { address: `${url}?mode=ro&vfs=${WITHOUT_LOCKS}`, pragmas: ['locking_mode = EXCLUSIVE'] };
}

/** What would make the first write fail, so that it can be said before one is tried. */
export function diskFault({ root, database }: WorkspacePaths): StorageFault | undefined {
  if (!isWritable(root)) return FAULTS.frozen;
  if (!isWritable(database)) return FAULTS.unwritable;
  return hasRoom(root) ? undefined : FAULTS.full;
}

/** True also for what does not exist. */
export function isWritable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.W_OK);
    return true;
  } catch (error) {
    return codeOf(error) === 'ENOENT';
  }
}
