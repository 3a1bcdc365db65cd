import { createHash } from 'node:crypto';
import type { AgentId } from '#shared/model.ts';
import type { ReadDb } from '../workspace/database.ts';

const digest = (text: string, length: number) =>
  createHash('sha256').update(text).digest('hex').slice(0, length);

/**
 * The id for a memory file that this computer has not met before; it keeps that id however it changes.
 *
 * Every computer has a `MEMORY.md` at the same address. Copies of one file should be one note and different files
 * should not overwrite each other, so the id ends with the text's length. A hash would outlive the text, in its tombstone.
 */
export function noteIdFor(db: ReadDb, agent: AgentId, address: string, cleanText: string): string {
  const place = digest(`${agent}\n${address}`, 12);
  const atPlace = "id BETWEEN :place AND :place || 'z'";
  return (
    db.value<string>(`SELECT id FROM notes WHERE ${atPlace} AND text = :cleanText`, { place, cleanText }) ??
    // After a restore, the file of an erased note may have changed since we last saw it.
    db.value<string>(`SELECT id FROM tombstones WHERE kind = 'note' AND ${atPlace}`, { place }) ??
    place + cleanText.length.toString(16).padStart(6, '0')
  );
}
