import { AfterwordError } from '#shared/errors.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { isFolder, realFolder } from '../../platform/files/checkouts.ts';
import { folderKey, rebase } from '../../platform/files/folder-paths.ts';
import { fillPlace } from '../notes/store.ts';
import { keepAllPrivate } from '../projects/keeping.ts';
import { timeOfMove } from '../projects/moves.ts';
import { currentFolder, projectForFolder } from '../projects/placement.ts';
import { lookAgain } from '../projects/surroundings.ts';
import {
  cleanListed,
  foldersShownAs,
  hasRemovedText,
  revealed,
  unveiled,
  veil,
  withoutForgotten,
} from '../projects/veils.ts';
import type { ListedFolder } from '../projects/veils.ts';
import { editField } from '../schema/stamped.ts';
import { itemsFrom } from './contents.ts';
import { listedFoldersShownAs, LISTS, replaceRow, rowsOf } from './listed.ts';

// The same path on another computer has not moved.
const LOCAL_NOTES = `SELECT id, folder FROM notes
  WHERE folder NOT NULL AND updated_at < ? AND (device_id = ? OR id IN (SELECT note_id FROM note_files))`;

/** Chats keep the folder that they started in; `currentFolder` says where that is now. */
export function relinkFolder(db: WriteDb, oldFolder: string, newFolder: string): void {
  if (!isFolder(newFolder)) throw new AfterwordError('not-found', `There is no folder at ${newFolder}.`);
  lookAgain();
  // With nothing at the old place, the user is correcting an earlier move, or names the folder as its chats do.
  const from = isInUse(db, oldFolder) ? oldFolder : currentFolder(db, oldFolder, 0);
  const to = realFolder(newFolder);
  const clean = withoutForgotten(db);
  if (folderKey(from) === folderKey(to) || (isFolder(from) && isRepeated(db, clean(from), clean(to)))) return;
  if (rebase(to, from, to)) throw new AfterwordError('invalid-input', `${to} is inside ${from}.`);

  const { earliest, latest } = timeOfMove(from, to);
  const [listed] = hasRemovedText(from) ? listedFoldersShownAs(db, from) : [];
  db.insert('moved_folders', {
    folder: clean(from),
    moved_to: clean(to),
    digest: listed?.key ?? (clean(from) === from ? null : veil(folderKey(from))),
    earliest,
    latest,
  });
  for (const list of LISTS) {
    for (const row of rowsOf(db, list)) {
      const folder = newPlaceOf(db, row, from, to);
      if (folder) replaceRow(db, list, row, cleanListed(clean, unveiled(folder)));
    }
  }
  const before = isFolder(from) ? latest : Number.MAX_SAFE_INTEGER;
  for (const note of db.all<{ id: string; folder: string }>(LOCAL_NOTES, before, deviceId.read(db))) {
    const folder = rebase(note.folder, from, to) ?? rebase(note.folder, clean(from), to);
    if (!folder) continue;
    editField(db, 'notes', note.id, 'folder', clean(folder));
    fillPlace(db, note.id, { projectId: projectForFolder(db, folder, null, Date.now()) });
  }
  keepAllPrivate(db);
}

function isInUse(db: ReadDb, folder: string): boolean {
  return (
    isFolder(folder) ||
    LISTS.some((list) => rowsOf(db, list).some((row) => rebase(row.folder, folder, folder))) ||
    (['chats', 'notes'] as const).some((table) => itemsFrom(db, table, folder).length > 0)
  );
}

/** Saying it again must not carry off a new folder at the old place. */
function isRepeated(db: ReadDb, from: string, to: string): boolean {
  const lastAtEither = `SELECT folder = :from AND moved_to = :to FROM moved_folders
    WHERE folder IN (:from, :to) ORDER BY sequence DESC`;
  return db.value(lastAtEither, { from, to }) === 1;
}

/** The real path that a linked or excluded folder has after a move, if it was carried along. */
function newPlaceOf(db: ReadDb, row: ListedFolder, from: string, to: string): string | undefined {
  if (row.alias === null) return rebase(row.folder, from, to);
  const moved = rebase(row.folder, withoutForgotten(db)(from), to);
  if (!moved || hasRemovedText(from)) return moved && revealed(db, moved);
  // Another folder may be shown alike.
  const wasListed = (folder: string) => veil(folderKey(rebase(folder, to, from) ?? '')) === row.key;
  return [moved, ...foldersShownAs(db, withoutForgotten(db)(moved))].find(wasListed);
}
