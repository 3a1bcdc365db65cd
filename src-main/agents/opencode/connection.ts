// The database also holds sign-in tokens: select only from the tables of sessions and messages, and never copy it.
import fs from 'node:fs';
import type { DatabaseSync } from 'node:sqlite';
import { pathToFileURL } from 'node:url';
import { describeFile, stampOf } from '../reading/session-files.ts';
import { vanished } from './saved-session.ts';

const LOCK_WAIT_MS = 200;
const ATTEMPTS = 3;

export interface DatabaseState {
  /** Differs after any write. */
  stamp: string;
  modifiedAt: number;
  /** Whether opencode may have it open, so that SQLite's locks are needed and their files are there. */
  isShared: boolean;
  /** Whether it has a log without the index that SQLite would have to create in order to read that. */
  isBehind: boolean;
}

export function stateOf(file: string): DatabaseState {
  const real = fs.realpathSync.native(file);
  const [main, log, index, journal] = ['', '-wal', '-shm', '-journal'].map((end) => describeFile(real + end));
  if (!main) throw new Error('it is not a file');
  const isShared = Boolean(log ? index : journal);
  return {
    stamp: [main, log].map((each) => each && stampOf(each)).join() + isShared,
    modifiedAt: Math.max(main.modifiedAt, log?.size ? log.modifiedAt : 0),
    isShared,
    isBehind: !isShared && Boolean(log?.size),
  };
}

/** Runs brief work on one snapshot. It writes nothing, creates nothing, and holds no lock afterwards. */
export function inDatabase<Result>(
  file: string,
  work: (db: DatabaseSync, state: DatabaseState) => Result,
): Result {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const state = stateOf(file);
    const isUntouched = () => stateOf(file).stamp === state.stamp;
    try {
      using db = connect(file, state);
      const result = work(db, state);
      // Without locks, only the files can tell that opencode has started meanwhile.
      if (state.isShared || isUntouched()) return result;
    } catch (error) {
      if (isUntouched()) throw error;
    }
  }
  throw vanished();
}

/** An ordinary read-only connection would leave a log and its index behind. Our own SQLite takes no such options. */
function connect(file: string, { isShared }: DatabaseState): DatabaseSync {
  const { DatabaseSync: Database } = process.getBuiltinModule('node:sqlite');
  const { host, pathname } = pathToFileURL(file);
  // SQLite takes a network share, such as WSL's, only as part of the path.
  const address = `file://${host && `//${host}`}${pathname}?${isShared ? 'readonly_shm' : 'immutable'}=1`;
  const db = new Database(address, { readOnly: true });
  db.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; BEGIN`);
  return db;
}
