import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const RESERVE_BYTES = 256 * 1024;
/** Well above the reserve, so that giving that up does not look like the end of the shortage. */
const LEAST_ROOM_BYTES = 4 * RESERVE_BYTES;

export function hasRoom(folder: string): boolean {
  const { blocks, bavail, bsize } = fs.statfsSync(folder);
  // Some network and FUSE file systems report no size at all.
  return blocks === 0 || bavail * bsize >= LEAST_ROOM_BYTES;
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
