import { createHash, randomBytes } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { AgentId } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';

// An id begins with its place: a digest of the file's address, which is the same on every computer.
const PLACE_LENGTH = 12;
const AT_PLACE = "id BETWEEN :place AND :place || 'z'";

/**
 * The id for a memory file that this computer has not met before.
 *
 * Copies of one file should be one note and different files should not, so the id ends with the text's length and one
 * byte of its checksum. A whole hash would outlive the text, in its tombstone.
 */
export function noteIdFor(db: ReadDb, agent: AgentId, address: string, cleanText: string): string {
  const place = createHash('sha256').update(`${agent}\n${address}`).digest('hex').slice(0, PLACE_LENGTH);
  const existing =
    db.value<string>(`SELECT id FROM tombstones WHERE kind = 'note' AND ${AT_PLACE}`, { place }) ??
    noteSaying(db, place, cleanText);
  if (existing) return existing;

  const id = place + (cleanText.length * 256 + (crc32(cleanText) % 256)).toString(16).padStart(8, '0');
  return db.value('SELECT 1 FROM notes WHERE id = ?', id) ? siblingId(id) : id;
}

function noteSaying(db: ReadDb, place: string, text: string): string | undefined {
  return db.value(`SELECT id FROM notes WHERE ${AT_PLACE} AND text = :text`, { place, text });
}

/** A new id, for another file at the same address. */
export function siblingId(id: string): string {
  return id.slice(0, PLACE_LENGTH) + randomBytes(4).toString('hex');
}
