import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DraftDb } from '../../platform/database/database.ts';
import type { WorkspacePaths } from '../../platform/workspace/paths.ts';

const BATCH_CHARACTERS = 1_000_000;

/**
 * Reads `lines` to their end, and only then hands their values to `merge`, in batches. A transaction cannot
 * wait for a stream, so they rest on disk in between, under a key that is never saved.
 */
export async function staged<Value, Result>(
  paths: WorkspacePaths,
  lines: AsyncIterable<string>,
  merge: (batches: Iterable<Value[]>) => Promise<Result>,
): Promise<Result> {
  clearStaging(paths);
  fs.mkdirSync(folderOf(paths));
  const db = new DraftDb(path.join(folderOf(paths), 'staged.db'), randomBytes(32));
  try {
    db.connection.exec('PRAGMA synchronous = OFF; CREATE TABLE batches (json TEXT)');
    let batch = '';
    const save = () => db.run('INSERT INTO batches VALUES (?)', `[${batch.slice(1)}]`);
    for await (const line of lines) {
      batch += `,${line}`;
      if (batch.length < BATCH_CHARACTERS) continue;
      save();
      batch = '';
    }
    save();
    const rows = db.column<number>('SELECT rowid FROM batches').values();
    const read = (row: number) => db.value<string>('SELECT json FROM batches WHERE rowid = ?', row) as string;
    return await merge(rows.map((row) => JSON.parse(read(row)) as Value[]));
  } finally {
    db.close();
    clearStaging(paths);
  }
}

export function clearStaging(paths: WorkspacePaths): void {
  fs.rmSync(folderOf(paths), { recursive: true, force: true });
}

const folderOf = ({ root }: WorkspacePaths) => path.join(root, 'staging');
