import type { ReadDb } from '../../platform/database/database.ts';
import { realFolder } from '../../platform/files/checkouts.ts';
import { folderKey } from '../../platform/files/folder-paths.ts';
import { enclosingKeys } from '../projects/placement.ts';

export interface FolderItem {
  id: string;
  folder: string;
}

/** The chats or notes that came from a folder, from below it or from its worktrees, and that meet an SQL condition. */
export function itemsFrom(
  db: ReadDb,
  table: 'chats' | 'notes',
  folder: string,
  condition = 'TRUE',
): FolderItem[] {
  const key = folderKey(realFolder(folder));
  const items = db.all<FolderItem>(`SELECT id, folder FROM ${table} WHERE folder NOT NULL AND ${condition}`);
  return [...Map.groupBy(items, (item) => item.folder)].flatMap(([origin, group]) =>
    enclosingKeys(db, origin).includes(key) ? group : [],
  );
}
