import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { FAULTS, refusal } from '../../platform/workspace/storage-faults.ts';
import chats from './migrations/001-chats.ts';
import search from './migrations/002-search.ts';
import sources from './migrations/003-sources.ts';
import folders from './migrations/004-folders.ts';
import notes from './migrations/005-notes.ts';
import erasure from './migrations/006-erasure.ts';
import recall from './migrations/007-recall.ts';
import sync from './migrations/008-sync.ts';
import privacy from './migrations/009-privacy.ts';
import sessions from './migrations/010-sessions.ts';

/** A released migration never changes: add another at the end. */
const MIGRATIONS = [chats, search, sources, folders, notes, erasure, recall, sync, privacy, sessions];

/** The database's format. Throws if this release does not know it. */
export function knownFormat(db: ReadDb): number {
  const version = db.connection.pragma('user_version', { simple: true }) as number;
  if (version > MIGRATIONS.length) throw refusal(FAULTS.newer);
  return version;
}

export function migrate(db: WriteDb): void {
  const version = knownFormat(db);
  if (version === MIGRATIONS.length) return;
  db.transaction(() => {
    for (const sql of MIGRATIONS.slice(version)) db.connection.exec(sql);
    db.connection.pragma(`user_version = ${MIGRATIONS.length}`);
  });
}
