import { createHash, randomBytes } from 'node:crypto';
import type { AgentId } from '#shared/model.ts';
import type { ReadDb } from '../workspace/database.ts';

/**
 * The id for a memory file that this computer has not met before; it keeps that id however it changes.
 *
 * Every computer has a `MEMORY.md` at the same address. Copies of one file should be one note and different files
 * should not overwrite each other, so the id ends with the text's length. A hash would outlive the text, in its tombstone.
 */
export function noteIdFor(db: ReadDb, agent: AgentId, address: string, cleanText: string): string {
  const place = createHash('sha256').update(`${agent}\n${address}`).digest('hex').slice(0, 12);
  const atPlace = "id BETWEEN :place AND :place || 'z'";
  const existing =
    db.value<string>(`SELECT id FROM notes WHERE ${atPlace} AND text = :cleanText`, { place, cleanText }) ??
    db.value<string>(`SELECT id FROM tombstones WHERE kind = 'note' AND ${atPlace}`, { place });
  if (existing) return existing;

  const id = place + cleanText.length.toString(16).padStart(6, '0');
  return db.value('SELECT 1 FROM notes WHERE id = ?', id) ? place + randomBytes(3).toString('hex') : id;
}
