import { currentFolder, repositoryRoot, survivingFolder } from '../../archive/projects/placement.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { pathRules } from '../../platform/files/folder-paths.ts';

export function repositoryOf(db: ReadDb, folder: string): string {
  return repositoryRoot(currentFolder(db, survivingFolder(db, folder)));
}

/** A project's name, or else that of the repository or folder. */
export function projectName(
  db: ReadDb,
  { folder, project }: { folder: string | null; project: string | null },
): string {
  return project ?? (folder ? pathRules(folder).basename(repositoryOf(db, folder)) : 'no project');
}
