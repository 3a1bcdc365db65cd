import { hash } from 'node:crypto';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { nextRevision, noteRemoval } from '../schema/revisions.ts';
import { wentWithItsChat } from '../tombstones/chat-deletions.ts';
import { cautiousCleaner } from '../tombstones/forget-rules.ts';
import { isErased } from '../tombstones/tombstones.ts';

// A record of a newer version is kept as it came, passed on, and tried again after an update. Erasure still reaches
// it, by a rule that every format keeps: whatever holds text names its owner in one of these fields.
const OWNER_FIELDS = ['id', 'message', 'chat', 'note'];

/** The line without what has been erased here. The very same if that is nothing, and undefined if it is all. */
export function thinLine(db: ReadDb, cleaner: Pick<Cleaner, 'name'>, line: string): string | undefined {
  const isGone = (id: unknown) =>
    typeof id === 'string' &&
    ((['message', 'chat', 'note'] as const).some((kind) => isErased(db, kind, id)) ||
      wentWithItsChat(db, id));
  function thin(value: unknown): unknown {
    if (typeof value === 'string') return cleaner.name(value);
    if (Array.isArray(value)) return value.map(thin).filter((item) => item !== undefined);
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value);
    if (entries.some(([name, id]) => OWNER_FIELDS.includes(name) && isGone(id))) return undefined;
    return Object.fromEntries(entries.map(([name, inner]) => [name, thin(inner)]));
  }
  const record = JSON.parse(line) as { type: string };
  if (record.type === 'tombstone') return line;
  const thinned = JSON.stringify(thin(record)) as string | undefined;
  return thinned === JSON.stringify(record) ? line : thinned;
}

export function digestOfLine(line: string): string {
  return hash('sha256', line);
}

export function keepLine(db: WriteDb, line: string): void {
  db.insert('kept_records', { id: digestOfLine(line), record: line, revision: nextRevision(db) });
}

export function keptLines(db: ReadDb): string[] {
  return db.column('SELECT record FROM kept_records ORDER BY revision');
}

export function dropLine(db: WriteDb, line: string): void {
  db.run('DELETE FROM kept_records WHERE id = ?', digestOfLine(line));
  noteRemoval(db);
}

export function thinKeptRecords(db: WriteDb): void {
  const lines = keptLines(db);
  const cleaner = lines.length > 0 ? cautiousCleaner(db) : undefined;
  for (const line of lines) {
    const thinned = cleaner && thinLine(db, cleaner, line);
    if (thinned === line) continue;
    dropLine(db, line);
    if (thinned) keepLine(db, thinned);
  }
}
