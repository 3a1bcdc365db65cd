import fs from 'node:fs';
import path from 'node:path';
import { DraftDb, ReadDb } from '../../platform/database/database.ts';
import type { Connection, WriteDb } from '../../platform/database/database.ts';
import { draftOf, removeDatabase, replaceWithDraft } from '../../platform/database/drafts.ts';
import { roomIn } from '../../platform/workspace/disk.ts';
import { FAULTS, refusal } from '../../platform/workspace/storage-faults.ts';
import { viewAsFormat9 } from './migrations/009-from-8.ts';
import type { Table } from './migrations/009-from-8.ts';
import { SCHEMA } from './migrations/009-schema.ts';

/** Told how far a long migration has come, from 0 to 1. */
type Progress = (fraction: number) => void;

/** Each gives the format that it reaches. A released one never changes: add another for the next format. */
const MIGRATIONS: Record<number, (db: WriteDb, progress: Progress) => void> = {
  0: create,
  8: rewriteAsFormat9,
};
const FORMAT = 9;

/** The database's format. Throws if this release does not know it. */
export function knownFormat(db: ReadDb): number {
  const format = db.value<number>('PRAGMA user_version') ?? 0;
  if (format > FORMAT) throw refusal(FAULTS.newer);
  return format;
}

export function migrate(db: WriteDb, progress: Progress = () => {}): void {
  for (let format; (format = knownFormat(db)) < FORMAT;) {
    const migration = MIGRATIONS[format];
    if (!migration) throw refusal(FAULTS.damaged);
    migration(db, progress);
  }
}

/** Has a connection see today's tables in an archive that could not be upgraded. */
export function viewAsCurrent(connection: Connection): void {
  if (connection.pragma('user_version', { simple: true }) === 8) viewAsFormat9(connection);
}

export class ArchiveDb extends ReadDb {
  protected override configure(connection: Connection): void {
    viewAsCurrent(connection);
    super.configure(connection);
  }
}

function create(db: WriteDb): void {
  db.transaction(() => {
    db.connection.exec(`${SCHEMA} PRAGMA user_version = 9`);
    db.run("INSERT INTO settings VALUES ('device-id', json_quote(lower(hex(randomblob(8)))))");
  });
}

/** The tables that take the time, by the key to copy them in slices of. */
const LARGE_TABLES: Record<string, { key: string; of: string }> = {
  messages: { key: 'key', of: 'messages' },
  steps: { key: 'message', of: 'messages' },
  entries: { key: 'chat', of: 'chats' },
};
const SLICES = 40;

/** The old file stays whole until the new one is, and whatever format 8 left in its pages stays behind with it. */
function rewriteAsFormat9(db: WriteDb, progress: Progress): void {
  if (roomIn(path.dirname(db.file)) < fs.statSync(db.file).size) throw refusal(FAULTS.cramped);
  const draft = new DraftDb(draftOf(db.file), db.key);
  try {
    draft.connection.exec(`${SCHEMA} PRAGMA user_version = 9`);
    draft.close();
    const tables = viewAsFormat9(db.connection);
    db.run('ATTACH ? AS draft', draft.file);
    db.connection.exec(`PRAGMA foreign_keys = OFF; PRAGMA draft.journal_mode = MEMORY;
      PRAGMA draft.synchronous = FULL; PRAGMA draft.cache_size = -32000`);
    db.transaction(() => copyTables(db, tables, progress));
    db.close();
    replaceWithDraft(db.file);
  } finally {
    draft.close();
    db.close();
    removeDatabase(draft.file);
  }
}

function copyTables(db: WriteDb, tables: Table[], progress: Progress): void {
  let done = 0;
  for (const { name, columns } of tables) {
    const list = `"${columns.join('", "')}"`;
    const copy = `INSERT OR IGNORE INTO draft.${name} (${list}) SELECT ${list} FROM temp.${name}`;
    const large = LARGE_TABLES[name];
    if (!large) {
      db.run(copy);
      continue;
    }
    const size = Math.ceil(((db.value<number>(`SELECT max(key) FROM main.${large.of}`) ?? 0) + 1) / SLICES);
    for (let slice = 0; slice < SLICES; slice++) {
      progress(done++ / (SLICES * Object.keys(LARGE_TABLES).length));
      db.run(`${copy} WHERE ${large.key} >= ? AND ${large.key} < ?`, slice * size, (slice + 1) * size);
    }
  }
}
