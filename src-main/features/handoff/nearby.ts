import type { ChatSummary } from '#shared/model.ts';
import { selectChats } from '../../archive/chats/rows.ts';
import { currentFolder, repositoryRoot } from '../../archive/projects/placement.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { folderKey } from '../../platform/files/folder-paths.ts';
import { search } from '../search/search.ts';

/** Tells the folders that are this one, or share its repository. */
export function isNear(db: ReadDb, folder: string): (other: string) => boolean {
  const home = folderKey(repositoryRoot(folder));
  return (other) =>
    [other, currentFolder(db, other)].some((each) => folderKey(repositoryRoot(each)) === home);
}

export function chatsNear(
  db: ReadDb,
  { folder, query, limit }: { folder: string; query: string; limit: number },
): ChatSummary[] {
  const all = db.column<string>('SELECT DISTINCT folder FROM chats WHERE folder NOT NULL');
  const folders = JSON.stringify(all.filter(isNear(db, folder)));
  const among = `source != 'assistant' AND chats.folder ${AMONG}`;
  const titled = selectChats(
    db,
    `WHERE ${among} AND instr(lower(title), lower(?)) ORDER BY updated_at DESC LIMIT ?`,
    folders,
    query.trim(),
    limit,
  );
  if (!query.trim()) return titled;
  const { found } = search(db, { query, limit, scope: { chats: [[among, folders]], notes: false } });
  const chats = [...titled, ...found.flatMap(({ chat }) => chat ?? [])];
  return [...new Map(chats.map((chat) => [chat.id, chat])).values()].slice(0, limit);
}
