import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf } from '#shared/errors.ts';
import { isWritable } from '../workspace/disk.ts';

/**
 * Takes the one-host lock and returns its release, or nothing if another process has it.
 * An open transaction is a lock that every OS frees after a crash.
 */
export function tryHostLock(file: string): (() => void) | undefined {
  // Nobody holds a lock that cannot be made, and a host in such a folder only reads.
  if (!fs.existsSync(file) && !isWritable(path.dirname(file))) return () => {};
  const connection = new Sqlite(file, { timeout: 0 });
  try {
    // With no journal to write, the lock can be had on a full disk.
    connection.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => connection.close();
  } catch (error) {
    connection.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
