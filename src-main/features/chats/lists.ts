import type { z } from 'zod';
import type { ChatFacets, ChatFilter, chatOperations } from '#shared/api/chats.ts';
import { startOfDay } from '#shared/days.ts';
import { SOURCES } from '#shared/model.ts';
import type { ChatSummary, Source } from '#shared/model.ts';
import { selectChats } from '../../archive/chats/rows.ts';
import { itemsFrom } from '../../archive/folders/contents.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';

export const hideUnattended = setting('hide-unattended', false);

const IN_NO_PROJECT = '(project_id IS NULL OR project_id NOT IN (SELECT id FROM projects WHERE NOT removed))';
const IS_IN_FOLDER = 'id IN (SELECT value FROM json_each(:inFolder))';
/** The messages of the chat in the row at hand, without their text. */
export const ITS_MESSAGES =
  'FROM entries JOIN messages INDEXED BY message_roles ON messages.key = message WHERE chat = chats.key';
/** The chat in the row at hand has a message from `:first` to `:last`. */
export const IS_ACTIVE = `(
  updated_at BETWEEN :first AND :last OR started_at BETWEEN :first AND :last
  OR (started_at < :first AND updated_at > :last AND EXISTS (SELECT 1 ${ITS_MESSAGES} AND at BETWEEN :first AND :last))
)`;

/** `FROM chats WHERE …` for a filter, with the values that it names. */
export function filtered(db: ReadDb, { projectId, source, folder, shelf, day }: ChatFilter) {
  const conditions = [
    shelf === 'archived' ? 'archived = 1' : 'archived = 0',
    shelf === 'pinned' && 'pinned = 1',
    !shelf && hideUnattended.read(db) && '(unattended = 0 OR pinned = 1)',
    projectId !== undefined && (projectId === null ? IN_NO_PROJECT : 'project_id = :projectId'),
    source && 'source = :source',
    folder && IS_IN_FOLDER,
    day && IS_ACTIVE,
  ];
  const times = day && { first: startOfDay(day).getTime(), last: startOfDay(day, 1).getTime() - 1 };
  return {
    from: `FROM chats WHERE ${conditions.filter(Boolean).join(' AND ')}`,
    values: { projectId, source, inFolder: idsIn(db, folder), ...times },
  };
}

function idsIn(db: ReadDb, folder: string | undefined): string | undefined {
  return folder && JSON.stringify(itemsFrom(db, 'chats', folder).map(({ id }) => id));
}

export function listAll(
  db: ReadDb,
  { source, folder, since, until, ...range }: z.output<(typeof chatOperations)['chats.list']['input']>,
): ChatSummary[] {
  const conditions = [
    'TRUE',
    source && 'source = :source',
    folder && IS_IN_FOLDER,
    (since ?? until) && IS_ACTIVE,
  ];
  const keys = `SELECT key FROM chats WHERE ${conditions.filter(Boolean).join(' AND ')}`;
  return selectChats(
    db,
    `WHERE key IN (${keys}) ORDER BY updated_at DESC, key DESC LIMIT :limit OFFSET :offset`,
    {
      source,
      inFolder: idsIn(db, folder),
      first: since ? startOfDay(since).getTime() : -Infinity,
      last: until ? startOfDay(until, 1).getTime() - 1 : Infinity,
      ...range,
    },
  );
}

export function countChats(db: ReadDb, filter: ChatFilter): number {
  const { from, values } = filtered(db, filter);
  return db.value<number>(`SELECT count(*) ${from}`, values) ?? 0;
}

function listOf<Value>(column: string) {
  return (db: ReadDb, filter: ChatFilter, range: { offset: number; limit: number }): Value[] => {
    const { from, values } = filtered(db, filter);
    return db.column<Value>(
      `SELECT ${column} ${from} ORDER BY pinned DESC, updated_at DESC, started_at DESC LIMIT :limit OFFSET :offset`,
      { ...values, ...range },
    );
  };
}

export const listKeys = listOf<number>('key');
export const listIds = listOf<string>('id');

export function facets(db: ReadDb): ChatFacets {
  const { from, values } = filtered(db, {});
  const groups = db.all<{ projectId: string | null; source: Source; chats: number; latest: number }>(
    `SELECT project_id AS projectId, source, count(*) AS chats, max(updated_at) AS latest ${from} GROUP BY 1, 2`,
    values,
  );
  const byProject = Map.groupBy(groups, ({ projectId }) => projectId);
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
      chats: chatsIn(byProject.get(id)),
    }));
  return {
    all: chatsIn(groups),
    pinned: countChats(db, { shelf: 'pinned' }),
    archived: countChats(db, { shelf: 'archived' }),
    unattended: db.value<number>('SELECT count(*) FROM chats WHERE archived = 0 AND unattended = 1') ?? 0,
    hideUnattended: hideUnattended.read(db),
    withoutProject: chatsIn(groups) - chatsIn(projects),
    sources: [...Map.groupBy(groups, ({ source }) => source)]
      .map(([source, ofSource]) => ({ source, chats: chatsIn(ofSource) }))
      .sort((a, b) => SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source)),
    projects,
  };
}

function chatsIn(groups: { chats: number }[] = []): number {
  return groups.reduce((sum, { chats }) => sum + chats, 0);
}
