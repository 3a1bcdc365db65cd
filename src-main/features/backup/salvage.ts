import fs from 'node:fs';
import { mergeRecords } from '../../archive/replica/merge.ts';
import { PART_QUERIES, recordsOf } from '../../archive/replica/read.ts';
import type { Part } from '../../archive/replica/read.ts';
import type { ReplicaRecord } from '../../archive/replica/records.ts';
import { ArchiveDb } from '../../archive/schema/migrate.ts';
import { ledgerBeside } from '../../archive/scrub/ledger.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { schedule } from './scheduled.ts';
import { formerBackups } from './set-aside.ts';

const RECORDS_PER_MERGE = 50;
const POSITIONS = 'SELECT position FROM entries WHERE chat = ? ORDER BY position';

/** What this computer knows and no backup does, as far as it does not refer to rows of the old database. */
const LOCAL_ROWS = {
  excluded_folders: 'true',
  folder_links: 'true',
  moved_folders: 'true',
  worktree_folders: 'true',
  settings: "name IN ('auto-lock', 'backup-schedule')",
};

/** Takes over all that a damaged database can still give: above all, what was erased since the backup. */
export function salvage(db: WriteDb, database: string, key: Uint8Array): void {
  for (const file of [ledgerBeside(database), database]) if (fs.existsSync(file)) takeOver(db, file, key);
}

function takeOver(db: WriteDb, file: string, key: Uint8Array): void {
  const damaged = new ArchiveDb(file, key);
  try {
    const batch: ReplicaRecord[] = [];
    for (const record of readableRecords(damaged)) {
      batch.push(record);
      if (batch.length >= RECORDS_PER_MERGE) mergeRecords(db, batch.splice(0));
    }
    mergeRecords(db, batch);
    copyLocalRows(damaged, db);
    formerBackups.write(db, [...formerBackups.read(db), ...readable(() => backupPlaces(damaged))]);
  } finally {
    damaged.close();
  }
}

function* readableRecords(db: ReadDb): Generator<ReplicaRecord> {
  for (const part of partsOf(db)) yield* readable(() => recordsOf(db, part));

  // A key at a time, so that a bad page costs only the chats that are on it.
  const lastKeys = ["SELECT seq FROM sqlite_sequence WHERE name = 'chats'", 'SELECT max(key) FROM chats'];
  const lastKey = Math.max(...lastKeys.flatMap((sql) => readable(() => db.column<number>(sql))));
  for (let key = 1; key <= lastKey; key++) {
    const [id] = readable(() => db.column<string>('SELECT id FROM chats WHERE key = ?', key));
    const positions = readable(() => db.column<number>(POSITIONS, key));
    if (id) yield* messagesAt(db, id, positions);
  }
}

/** Halves a run of messages that cannot be read, until only the bad ones are left out. */
function messagesAt(db: ReadDb, id: string, positions: number[]): ReplicaRecord[] {
  try {
    return [
      ...recordsOf(db, { type: 'chat', id, first: positions[0] ?? null, last: positions.at(-1) ?? null }),
    ];
  } catch {
    const middle = positions.length >> 1;
    const halves = middle > 0 ? [positions.slice(0, middle), positions.slice(middle)] : [];
    return halves.flatMap((half) => messagesAt(db, id, half));
  }
}

/** A table at a time, so that a bad page costs only what follows it in that table. */
function partsOf(db: ReadDb): Part[] {
  return PART_QUERIES.flatMap((select) => readable(() => db.each<Part>(select, { revision: -1 })));
}

function copyLocalRows(from: ReadDb, to: WriteDb): void {
  for (const [table, condition] of Object.entries(LOCAL_ROWS)) {
    for (const row of readable(() => from.all<object>(`SELECT * FROM ${table} WHERE ${condition}`)))
      to.insert(table, row);
  }
}

function backupPlaces(db: ReadDb) {
  const { folder } = schedule.read(db);
  return [...formerBackups.read(db), ...(folder === null ? [] : [{ folder, device: deviceId.read(db) }])];
}

/** The values that come before the first error. */
function readable<Value>(read: () => Iterable<Value>): Value[] {
  const values: Value[] = [];
  try {
    for (const value of read()) values.push(value);
  } catch {
    // The rest is what the backup is for.
  }
  return values;
}
