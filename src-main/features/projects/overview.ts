import os from 'node:os';
import path from 'node:path';
import type { Output } from '#shared/api/index.ts';
import type { FolderContents, Folders, FolderSummary } from '#shared/api/projects.ts';
import { folderName } from '#shared/paths.ts';
import { messagesFrom, unplacedChats } from '../../archive/folders/contents.ts';
import { eraOf, TIME_IN_FOLDER } from '../../archive/projects/moves.ts';
import {
  currentFolder,
  enclosingKeys,
  isExcluded,
  linkedProjects,
  repositoryRoot,
} from '../../archive/projects/placement.ts';
import { foldersShownAs, hasRemovedText, isListedAs } from '../../archive/projects/veils.ts';
import type { ListedFolder } from '../../archive/projects/veils.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { isFolder } from '../../platform/files/checkouts.ts';
import { ancestry, folderKey, pathRules } from '../../platform/files/folder-paths.ts';
import { anySessionCounter } from '../chats/counts.ts';
import { filtered } from '../chats/filters.ts';

interface Origin extends FolderContents {
  folder: string;
  at: number;
  /** Whether this computer imported anything from it. */
  local: number;
}

export function folderOverview(db: ReadDb): Folders {
  const origins = db.all<Origin>(
    `SELECT folder, at, sum(chat) AS chats, sum(NOT chat) AS notes, max(device_id = ?) AS local FROM (
       SELECT folder, ${eraOf(db, TIME_IN_FOLDER.chats)} AS at, device_id, 1 AS chat FROM chats
       UNION ALL SELECT folder, ${eraOf(db, TIME_IN_FOLDER.notes)}, device_id, 0 FROM notes
     ) WHERE folder NOT NULL GROUP BY folder, at`,
    deviceId.read(db),
  );
  const enclosed = origins.map((origin) => ({
    ...origin,
    keys: enclosingKeys(db, origin.folder, origin.at),
  }));
  const describe = (listed: ListedFolder) =>
    summarise(
      db,
      listed.folder,
      enclosed.filter(({ keys }) => keys.some((key) => isListedAs(listed, key))),
    );

  const links = db.all<ListedFolder & { projects: string }>(
    `SELECT key, folder, alias, json_group_array(json_object('id', id, 'name', name) ORDER BY name) AS projects
     FROM folder_links JOIN projects ON id = project_id WHERE NOT removed GROUP BY key ORDER BY coalesce(alias, key)`,
  );
  const unplaced = unplacedChats(db).length;
  return {
    linked: links.map((link) => ({
      ...describe(link),
      projects: JSON.parse(link.projects) as { id: string; name: string }[],
    })),
    suggested: suggestLinks(db, origins),
    excluded: db
      .all<ListedFolder>('SELECT * FROM excluded_folders ORDER BY coalesce(alias, key)')
      .map((listed) => ({ ...describe(listed), messages: messagesFrom(db, listed.folder).length, unplaced })),
  };
}

export function busiestFolders(db: ReadDb, limit: number): Output<'folders.busiest'> {
  const { from, values } = filtered(db, { projectId: null });
  const origins = db.all<Origin & { keys: string }>(
    `SELECT folder, ${eraOf(db, TIME_IN_FOLDER.chats)} AS at, count(*) AS chats, 0 AS notes, max(device_id = :device) AS local,
       json_group_array(key) AS keys ${from} AND folder NOT NULL GROUP BY 1, 2`,
    { ...values, device: deviceId.read(db) },
  );
  // A folder's list also has the chats of those below it.
  const below = Map.groupBy(
    origins.flatMap(({ folder, at, keys }) =>
      enclosingKeys(db, folder, at).map((above) => ({ above, keys })),
    ),
    ({ above }) => above,
  );
  const nameOf = (folder: string) => folderName(folder).toLowerCase();
  const namesakes = Map.groupBy(below.keys(), nameOf);
  const chatsIn = anySessionCounter(db, { projectId: null });
  return suggestLinks(db, origins)
    .slice(0, limit)
    .map(({ folder }) => ({
      folder,
      chats: chatsIn(below.get(folderKey(folder))),
      name: namesakes.get(nameOf(folder))?.length === 1 ? folderName(folder) : folder,
    }))
    .filter(({ chats }) => chats > 0)
    .sort((a, b) => b.chats - a.chats);
}

function suggestLinks(db: ReadDb, origins: Origin[]): Folders['suggested'] {
  // A link on the home folder, or above it, would take in every chat.
  const tooWide = new Set([...ancestry(os.homedir()), os.tmpdir()].map((folder) => folderKey(folder)));
  const unlinked = origins
    .filter(
      ({ folder, at, local }) =>
        local && !isExcluded(db, folder, at) && linkedProjects(db, folder, at).length === 0,
    )
    .map((origin) => ({ ...origin, folder: repositoryRoot(currentFolder(db, origin.folder, origin.at)) }))
    .filter(({ folder }) => !tooWide.has(folderKey(folder)) && pathRules(folder).basename(folder));

  // A folder that is gone has no `.git` to tell its root by, so those that went together are offered as one.
  const gone = new Set(unlinked.filter(({ folder }) => isMissing(db, folder)).map(({ folder }) => folder));
  const rootOf = ({ folder }: Origin) => ancestry(folder).findLast((above) => gone.has(above)) ?? folder;

  return [...Map.groupBy(unlinked, rootOf)]
    .map(([folder, group]) => summarise(db, folder, group))
    .sort((a, b) => b.chats - a.chats || b.notes - a.notes);
}

function summarise(db: ReadDb, folder: string, origins: FolderContents[]): FolderSummary {
  const total = (field: 'chats' | 'notes') => origins.reduce((sum, origin) => sum + origin[field], 0);
  return { folder, chats: total('chats'), notes: total('notes'), missing: isMissing(db, folder) };
}

/** Windows cannot tell whether a WSL path exists, nor the other way round. */
function isMissing(db: ReadDb, folder: string): boolean {
  if (hasRemovedText(folder)) return path.isAbsolute(folder) && foldersShownAs(db, folder).length === 0;
  return pathRules(folder).sep === path.sep && !isFolder(folder);
}
