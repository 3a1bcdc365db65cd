import fs from 'node:fs';
import { AfterwordError, codeOf } from '#shared/errors.ts';

/** Creates a folder that only this user can enter, and refuses one that belongs to somebody else. */
export function ensurePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!process.getuid) return;
  const { uid, mode } = fs.statSync(folder);
  if (uid !== process.getuid()) throw new AfterwordError('forbidden', `${folder} belongs to another user.`);
  try {
    if (mode & 0o077) fs.chmodSync(folder, 0o700);
  } catch (error) {
    // A copy on a read-only disk must still open.
    if (codeOf(error) !== 'EROFS') throw error;
  }
}
