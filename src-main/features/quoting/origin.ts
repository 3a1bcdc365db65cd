import type { Note } from '#shared/api/notes.ts';
import type { ChatSummary } from '#shared/model.ts';
import { repositoryOf } from '../../archive/projects/placement.ts';
import { timeInFolder } from '../../archive/projects/places.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { pathRules } from '../../platform/files/folder-paths.ts';

/** A project's name, or else that of the repository or folder. */
export function projectName(db: ReadDb, item: ChatSummary | Note): string {
  const { folder, project } = item;
  if (project !== null) return project;
  return folder ? pathRules(folder).basename(repositoryOf(db, folder, timeInFolder(db, item))) : 'no project';
}
