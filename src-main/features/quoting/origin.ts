import type { Note } from '#shared/api/notes.ts';
import type { ChatSummary } from '#shared/model.ts';
import { repositoryOf } from '../../archive/projects/placement.ts';
import { timeInFolder } from '../../archive/projects/places.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { pathRules } from '../../platform/files/folder-paths.ts';
import { heading } from '../../text/quoting/frame.ts';
import type { Origin } from '../../text/quoting/frame.ts';

/** A project's name, or else that of the repository or folder. */
export function projectName(db: ReadDb, item: ChatSummary | Note): string {
  const { folder, project } = item;
  if (project !== null) return project;
  return folder ? pathRules(folder).basename(repositoryOf(db, folder, timeInFolder(db, item))) : 'no project';
}

/** Tells an agent where a chat or note is from, or else the `passage` of it. */
export function headingOf(db: ReadDb, item: ChatSummary | Note, passage: Partial<Origin> = {}): string {
  const { id, source, updatedAt: at } = item;
  return heading({ id, source, at, project: projectName(db, item), ...passage });
}
