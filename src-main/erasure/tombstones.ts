import type { ReadDb } from '../workspace/database.ts';

export type TombstoneKind = 'message' | 'chat' | 'title' | 'note';

export function isErased(db: ReadDb, kind: TombstoneKind, id: string): boolean {
  return db.value('SELECT 1 FROM tombstones WHERE kind = ? AND id = ?', kind, id) !== undefined;
}
