import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { checkoutOf, isFolder, realFolder } from '../../platform/files/checkouts.ts';
import { ancestry, folderKey, rebase } from '../../platform/files/folder-paths.ts';

/**
 * The project of a new chat or note: that of the nearest linked folder. With no link, or several projects on that
 * folder, it is `fallback`, provided that project still exists.
 */
export function projectForFolder(
  db: ReadDb,
  folder: string | null | undefined,
  fallback: string | null = null,
): string | null {
  const [linked, another] = folder ? linkedProjects(db, folder) : [];
  if (linked && !another) return linked;
  return (
    fallback && (db.value<string>('SELECT id FROM projects WHERE id = ? AND NOT removed', fallback) ?? null)
  );
}

/** The ids of all projects on the nearest linked folder. */
export function linkedProjects(db: ReadDb, folder: string): string[] {
  if (!db.value('SELECT 1 FROM folder_links LIMIT 1')) return [];
  const links = db.all<{ id: string; distance: number }>(
    `SELECT projects.id, above.key AS distance FROM json_each(?) AS above
     CROSS JOIN folder_links ON folder_links.key = above.value
     CROSS JOIN projects ON projects.id = project_id AND NOT removed`,
    JSON.stringify(enclosingKeys(db, folder)),
  );
  const nearest = Math.min(...links.map(({ distance }) => distance));
  return links.filter(({ distance }) => distance === nearest).map(({ id }) => id);
}

export function isExcluded(db: ReadDb, folder: string | null | undefined): boolean {
  const excluded = db.column<string>('SELECT key FROM excluded_folders');
  if (!folder || excluded.length === 0) return false;
  return enclosingKeys(db, folder).some((key) => excluded.includes(key));
}

/** The root of the main checkout for a folder in a git repository or one of its worktrees, else the folder itself. */
export function repositoryRoot(folder: string): string {
  return surroundings(folder).repository;
}

/** Where a folder is now, if the user has relinked it or one above it. It may still not exist. */
export function currentFolder(db: ReadDb, folder: string): string {
  return db
    .all<{ from: string; to: string }>(
      'SELECT folder AS "from", moved_to AS "to" FROM moved_folders ORDER BY sequence',
    )
    .reduce((current, { from, to }) => rebase(current, from, to) ?? current, folder);
}

/** The keys of all folders that this one counts as being in, nearest first. */
export function enclosingKeys(db: ReadDb, folder: string): string[] {
  const { keys, exists } = surroundings(folder);
  // A new folder may have taken the place of one that moved.
  if (exists) return keys;
  const twin = survivingFolder(db, folder);
  const others = [currentFolder(db, folder), currentFolder(db, twin), twin].filter((each) => each !== folder);
  return [...others.flatMap((other) => surroundings(other).keys), ...keys];
}

/** The folder itself, or for one in a worktree that has been removed, the same level of its repository. */
export function survivingFolder(db: ReadDb, folder: string): string {
  if (surroundings(folder).exists) return folder;
  return db.value<string>('SELECT twin FROM worktree_folders WHERE folder = ?', folder) ?? folder;
}

/** Has a folder in a worktree count as its repository even after the worktree is removed. */
export function rememberWorktree(db: WriteDb, folder: string | undefined): void {
  const twin = folder && surroundings(folder).twin;
  if (twin) db.run('INSERT OR REPLACE INTO worktree_folders VALUES (?, ?)', folder, twin);
}

interface Surroundings {
  exists: boolean;
  repository: string;
  /** For a folder in a worktree: the same level of its repository. */
  twin: string | undefined;
  keys: string[];
}

// Thousands of chats share a few folders, so the disk is asked about each of them only now and then.
const CACHE_MS = 10_000;
const cache = { folders: new Map<string, Surroundings>(), expires: 0 };

function surroundings(folder: string): Surroundings {
  if (Date.now() > cache.expires) {
    cache.folders.clear();
    cache.expires = Date.now() + CACHE_MS;
  }
  let found = cache.folders.get(folder);
  if (!found) cache.folders.set(folder, (found = explore(folder)));
  return found;
}

function explore(folder: string): Surroundings {
  const real = realFolder(folder);
  const checkout = checkoutOf(real);
  // Each level of a worktree stands for the same level of its repository.
  const inCheckout = checkout
    ? ancestry(real).flatMap((inner) => {
        const twin = rebase(inner, checkout.root, checkout.repository);
        return twin ? [inner, twin] : [];
      })
    : [];
  const repository = checkout?.repository ?? real;
  const folders = [...inCheckout, ...ancestry(repository), ...ancestry(real), ...ancestry(folder)];
  const keys = [...new Set(folders.map((each) => folderKey(each)))];
  const isWorktree = checkout && checkout.root !== repository;
  const twin = isWorktree ? rebase(real, checkout.root, repository) : undefined;
  return { exists: isFolder(real), repository, twin, keys };
}
