import { pathRules } from '../projects/folder-paths.ts';
import { currentFolder, repositoryRoot, survivingFolder } from '../projects/placement.ts';
import type { ReadDb } from '../workspace/database.ts';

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
