import fs from 'node:fs';
import { AfterwordError } from '#shared/errors.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { isFolder, realFolder } from '../../platform/files/checkouts.ts';
import { folderKey, rebase } from '../../platform/files/folder-paths.ts';
import { fillPlace } from '../notes/store.ts';
import { currentFolder, linkedProjects, projectForFolder } from '../projects/placement.ts';
import { ensureProject, projectNamed } from '../projects/projects.ts';
import { editField } from '../schema/revisions.ts';
import { itemsFrom } from './contents.ts';
import type { FolderItem } from './contents.ts';

// A chat that the user took out of its project stays out; one whose project was removed is free again.
const WITHOUT_PROJECT = `(project_id IS NULL AND stamps -> '$.project_id' IS NULL
  OR project_id IN (SELECT id FROM projects WHERE removed))`;

/** Notes with no project follow the new link at once. Chats were placed when they arrived, so they move only if asked. */
export function linkFolder(db: WriteDb, given: string, project: string, { existing = false } = {}) {
  const folder = checkedFolder(given);
  addLink(db, folder, ensureProject(db, project));
  adopt(db, 'notes', folder);
  return { moved: existing ? adopt(db, 'chats', folder) : 0, projects: linkedProjects(db, folder).length };
}

function addLink(db: WriteDb, folder: string, projectId: string): void {
  db.run(
    'INSERT OR IGNORE INTO folder_links (key, project_id, folder) VALUES (?, ?, ?)',
    folderKey(folder),
    projectId,
    folder,
  );
}

function adopt(db: WriteDb, table: 'chats' | 'notes', folder: string): number {
  let moved = 0;
  for (const item of itemsFrom(db, table, folder, WITHOUT_PROJECT)) {
    const projectId = projectForFolder(db, item.folder);
    if (!projectId) continue;
    editField(db, table, item.id, 'project_id', projectId);
    moved++;
  }
  return moved;
}

export function unlinkFolder(db: WriteDb, folder: string, project?: string): void {
  const { changes } = db.run(
    'DELETE FROM folder_links WHERE key IN (?, ?) AND (? OR project_id = ?)',
    ...keysOf(folder),
    Number(project === undefined),
    (project && projectNamed(db, project)) ?? null,
  );
  if (changes === 0) {
    throw new AfterwordError('not-found', `${folder} is not linked to ${project ?? 'a project'}.`);
  }
}

export function excludeFolder(db: WriteDb, given: string): void {
  const folder = checkedFolder(given);
  db.run('INSERT OR IGNORE INTO excluded_folders (key, folder) VALUES (?, ?)', folderKey(folder), folder);
}

export function includeFolder(db: WriteDb, folder: string): void {
  if (db.run('DELETE FROM excluded_folders WHERE key IN (?, ?)', ...keysOf(folder)).changes === 0) {
    throw new AfterwordError('not-found', `${folder} is not on the list of excluded folders.`);
  }
}

/** Chats keep the folder that they started in; `currentFolder` says where that is now. */
export function relinkFolder(db: WriteDb, oldFolder: string, newFolder: string): void {
  if (!isFolder(newFolder)) throw new AfterwordError('not-found', `There is no folder at ${newFolder}.`);
  const from = currentFolder(db, oldFolder);
  const to = realFolder(newFolder);
  if (folderKey(from) === folderKey(to)) return;
  if (rebase(to, from, to)) throw new AfterwordError('invalid-input', `${to} is inside ${from}.`);

  const moved = <Row extends { folder: string }>(sql: string, ...values: unknown[]) =>
    db.all<Row>(sql, ...values).flatMap((row) => {
      const folder = rebase(row.folder, from, to);
      return folder ? [{ ...row, folder }] : [];
    });

  db.run('INSERT INTO moved_folders (folder, moved_to) VALUES (?, ?)', from, to);
  for (const link of moved<FolderItem & { key: string }>(
    'SELECT key, project_id AS id, folder FROM folder_links',
  )) {
    db.run('DELETE FROM folder_links WHERE key = ? AND project_id = ?', link.key, link.id);
    addLink(db, link.folder, link.id);
  }
  // The old place stays excluded too, because its sessions are still on disk.
  for (const { folder } of moved('SELECT folder FROM excluded_folders')) excludeFolder(db, folder);
  for (const { id, folder } of moved<FolderItem>(LOCAL_NOTES, deviceId.read(db))) {
    editField(db, 'notes', id, 'folder', folder);
    fillPlace(db, id, { projectId: projectForFolder(db, folder) });
  }
}

// The same path on another computer has not moved.
const LOCAL_NOTES = `SELECT id, folder FROM notes
  WHERE folder NOT NULL AND (device_id = ? OR id IN (SELECT note_id FROM note_files))`;

/** A folder that does not exist is fine: its sessions may. */
function checkedFolder(folder: string): string {
  if (fs.existsSync(folder) && !isFolder(folder)) {
    throw new AfterwordError('invalid-input', `${folder} is a file, not a folder.`);
  }
  return realFolder(folder);
}

function keysOf(folder: string): [string, string] {
  return [folderKey(folder), folderKey(realFolder(folder))];
}
