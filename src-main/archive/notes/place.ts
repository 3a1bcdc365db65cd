import type { WriteDb } from '../../platform/database/database.ts';
import { keepFor, keepPrivate, moveTo, privacyOf } from '../projects/keeping.ts';
import { currentFolder, projectForFolder } from '../projects/placement.ts';
import { withoutForgotten } from '../projects/veils.ts';
import { editField } from '../schema/stamped.ts';
import { placedUnder } from './files.ts';
import { fillPlace } from './store.ts';

/** The user's choice. What is undefined stays, but a note with no project takes that of its new folder. */
export function placeNote(
  db: WriteDb,
  id: string,
  { folder, projectId }: Record<'folder' | 'projectId', string | null | undefined>,
): void {
  if (projectId !== undefined) moveTo(db, 'notes', [id], projectId);
  if (folder === undefined) return;
  editField(db, 'notes', id, 'folder', folder && withoutForgotten(db)(folder));
  fillPlace(db, id, { projectId: projectForFolder(db, folder, null, Date.now()) });
  keepPrivate(db, 'notes', [id]);
}

interface FileOrigin {
  scope: string;
  folder: string | undefined;
  /** When the file was made. */
  at: number;
  /** The project for a folder that has no link. */
  fallback: string | null;
}

/** Places the note of a memory file by its folder, and by what the user chose for the notes beside it. */
export function placeFileNote(db: WriteDb, id: string, { scope, folder, at, fallback }: FileOrigin): void {
  const siblings = placedUnder(db, scope).filter((sibling) => sibling.id !== id && sibling.chosenProject);
  // With no folder to go by, the user's choice was about the whole scope.
  const joined = siblings.find((sibling) => !sibling.folder || !folder)?.chosenProject;
  const projectId = projectForFolder(db, folder, joined ?? (folder ? fallback : null), at);
  const now = folder && currentFolder(db, folder, at);
  const shown = now && withoutForgotten(db)(now);
  fillPlace(db, id, { folder: shown, projectId });
  // The stamp tells that it has been through the moves so far.
  if (now !== folder && db.value('SELECT folder = ? FROM notes WHERE id = ?', shown, id))
    editField(db, 'notes', id, 'folder', shown ?? null);
  for (const sibling of siblings) keepFor(db, 'notes', id, privacyOf(db, 'notes', [sibling.id]));
}
