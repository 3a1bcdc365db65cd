import type { ChatFilter } from '#shared/api/chats.ts';
import { startOfDay } from '#shared/days.ts';
import { conversationsIn } from '../../archive/chats/conversations.ts';
import { itemsFrom } from '../../archive/folders/contents.ts';
import { AMONG, numbers } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';
import { pinnedRows } from './folding.ts';

export const hideUnattended = setting('hide-unattended', false);

const IN_NO_PROJECT = '(project_id IS NULL OR project_id NOT IN (SELECT id FROM projects WHERE NOT removed))';
const IS_IN_PROJECT = '(project_id = :projectId OR key IN (SELECT value FROM json_each(:begunInProject)))';
const IS_PINNED = 'key IN (SELECT value FROM json_each(:pinned))';
export const IS_IN_FOLDER = 'key IN (SELECT value FROM json_each(:inFolder))';
/** The messages of the chat in the row at hand, without their text. */
export const ITS_MESSAGES =
  'FROM entries JOIN messages INDEXED BY message_roles ON messages.key = message WHERE chat = chats.key';
/** The chat in the row at hand has a message from `:first` to `:last`. */
export const IS_ACTIVE = `(
  updated_at BETWEEN :first AND :last OR started_at BETWEEN :first AND :last
  OR (started_at < :first AND updated_at > :last AND EXISTS (SELECT 1 ${ITS_MESSAGES} AND at BETWEEN :first AND :last))
)`;

/** `FROM chats WHERE …` for a filter, with the values that it names. What it chooses is yet to be folded. */
export function filtered(db: ReadDb, { projectId, source, folder, shelf, day }: ChatFilter) {
  const hides = !shelf && hideUnattended.read(db);
  const conditions = [
    shelf === 'archived' ? 'archived = 1' : 'archived = 0',
    shelf === 'pinned' && IS_PINNED,
    hides && `(unattended = 0 OR ${IS_PINNED} OR key IN (SELECT value FROM json_each(:begunByHand)))`,
    projectId !== undefined && (projectId === null ? IN_NO_PROJECT : IS_IN_PROJECT),
    source && 'source = :source',
    folder && IS_IN_FOLDER,
    day && IS_ACTIVE,
  ];
  const times = day && { first: startOfDay(day).getTime(), last: startOfDay(day, 1).getTime() - 1 };
  return {
    from: `FROM chats WHERE ${conditions.filter(Boolean).join(' AND ')}`,
    values: {
      projectId,
      source,
      inFolder: keysInFolder(db, folder, true),
      pinned: JSON.stringify(pinnedRows(db)),
      // A script that carries on a chat must not take it out of the lists, nor must another project's folder.
      begunByHand: JSON.stringify(hides ? goneOnFrom(db, 'unattended = 0') : []),
      begunInProject: JSON.stringify(projectId ? goneOnFrom(db, 'project_id = ?', projectId) : []),
      ...times,
    },
  };
}

/** The latest session of each conversation that has an earlier one which meets a condition. */
function goneOnFrom(db: ReadDb, condition: string, ...values: unknown[]): number[] {
  const conversations = conversationsIn(db);
  return numbers(
    db,
    `SELECT key AS n FROM chats WHERE key ${AMONG} AND ${condition}`,
    JSON.stringify(conversations.earlier),
    ...values,
  ).map((chat) => conversations.latestOf(chat));
}

/** A folder keeps the row of a conversation that went on elsewhere, as on another computer. */
export function keysInFolder(db: ReadDb, folder: string | undefined, folded: boolean): string | undefined {
  if (!folder) return undefined;
  const conversations = conversationsIn(db);
  const ids = itemsFrom(db, 'chats', folder).map(({ id }) => id);
  const keys = numbers(db, `SELECT key AS n FROM chats WHERE id ${AMONG}`, JSON.stringify(ids));
  return JSON.stringify(folded ? [...keys, ...keys.map((chat) => conversations.latestOf(chat))] : keys);
}

export function chosenBy(db: ReadDb, filter: ChatFilter): number[] {
  const { from, values } = filtered(db, filter);
  return numbers(db, `SELECT key AS n ${from}`, values);
}
