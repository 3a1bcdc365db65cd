import type { ChatFacets, ChatFilter } from '#shared/api/chats.ts';
import { SOURCES } from '#shared/model.ts';
import type { Source } from '#shared/model.ts';
import { conversationsIn } from '../../archive/chats/conversations.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { chosenBy, filtered, hideUnattended } from './filters.ts';
import { conversationsAmong } from './folding.ts';

export function countChats(db: ReadDb, filter: ChatFilter): number {
  return conversationsAmong(db, chosenBy(db, filter)).length;
}

interface Group {
  projectId: string | null;
  source: Source;
  chats: number;
  latest: number;
}

export function facets(db: ReadDb): ChatFacets {
  const { from, values } = filtered(db, {});
  const groups = db.all<Group>(
    `SELECT project_id AS projectId, source, sum(key NOT IN (SELECT value FROM json_each(:earlier))) AS chats,
       max(updated_at) AS latest ${from} GROUP BY 1, 2`,
    { ...values, earlier: JSON.stringify(conversationsIn(db).earlier) },
  );
  const chatsIn = (some: Group[] = []) => some.reduce((sum, { chats }) => sum + chats, 0);
  const byProject = Map.groupBy(groups, ({ projectId }) => projectId);
  const left = projectsLeft(db);
  const latestIn = (id: string) => Math.max(0, ...(byProject.get(id) ?? []).map(({ latest }) => latest));
  const projects = db
    .all<{ id: string; name: string; private: number }>(
      'SELECT id, name, private FROM projects WHERE NOT removed ORDER BY name',
    )
    .sort((a, b) => latestIn(b.id) - latestIn(a.id))
    .map(({ id, name, private: isPrivate }) => ({
      id,
      name,
      isPrivate: isPrivate === 1,
      chats: left.includes(id) ? countChats(db, { projectId: id }) : chatsIn(byProject.get(id)),
    }));
  return {
    all: chatsIn(groups),
    pinned: countChats(db, { shelf: 'pinned' }),
    archived: countChats(db, { shelf: 'archived' }),
    unattended: db.value<number>('SELECT count(*) FROM chats WHERE archived = 0 AND unattended = 1') ?? 0,
    hideUnattended: hideUnattended.read(db),
    withoutProject: chatsIn(groups.filter(({ projectId }) => !projects.some(({ id }) => id === projectId))),
    sources: [...Map.groupBy(groups, ({ source }) => source)]
      .map(([source, ofSource]) => ({ source, chats: chatsIn(ofSource) }))
      .sort((a, b) => SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source)),
    projects,
  };
}

/** The projects with a session whose conversation went on outside them. Their lists have more than their own chats. */
function projectsLeft(db: ReadDb): string[] {
  const conversations = conversationsIn(db);
  return db.column<string>(
    `SELECT DISTINCT earlier.project_id FROM json_each(?) AS pair
     CROSS JOIN chats AS earlier ON earlier.key = pair.value ->> 0
     CROSS JOIN chats AS latest ON latest.key = pair.value ->> 1
     WHERE earlier.project_id IS NOT latest.project_id`,
    JSON.stringify(conversations.earlier.map((chat) => [chat, conversations.latestOf(chat)])),
  );
}

/** Chats that a query has grouped. `keys` is JSON. */
type Groups = { keys: string }[];

const keysOf = (groups: Groups) => groups.flatMap(({ keys }) => JSON.parse(keys) as number[]);

export function countGrouped(db: ReadDb, groups: Groups = []): number {
  return conversationsAmong(db, keysOf(groups)).length;
}

/** Gives a function that counts those of the listed conversations which have a session in some groups. */
export function anySessionCounter(db: ReadDb, filter: ChatFilter): (groups?: Groups) => number {
  const conversations = conversationsIn(db);
  const listed = new Set(chosenBy(db, filter));
  return (groups = []) =>
    new Set(keysOf(groups).map((chat) => conversations.latestOf(chat))).intersection(listed).size;
}
