import { AfterwordError } from '#shared/errors.ts';
import type { Chat, ChatSummary, Message, Role } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { withProjects } from '../projects/join.ts';
import { PRIVACY_COLUMNS, withPrivacy } from '../projects/privacy.ts';
import type { PrivacyColumns } from '../projects/privacy.ts';
import { parseSteps, STEPS } from './steps.ts';
import { writerMarker } from './writers.ts';

/** Two messages share a position where one session went on differently on two computers. */
const READING_ORDER = 'position, at, messages.id';

/** The same order for one chat. Breaking ties makes a long chat slow to go through, and few have any. */
export function readingOrderOf(db: ReadDb, chat: number): string {
  const hasTies = db.value(
    'SELECT 1 FROM entries WHERE chat = ? GROUP BY position HAVING count(*) > 1',
    chat,
  );
  return hasTies ? READING_ORDER : 'position';
}

/** Selects the keys of the chats that hold a message, given its id. */
export const CHATS_HOLDING =
  'SELECT chat FROM entries JOIN messages ON messages.key = message WHERE messages.id = ?';

type Flag = 'pinned' | 'archived' | 'unattended' | 'promptsOnly';
type ChatRow = Omit<ChatSummary, Flag | 'startedAt' | 'updatedAt' | 'privateTo'> &
  PrivacyColumns &
  Record<Flag | 'startedAt' | 'updatedAt', number>;

/** Chats chosen by the SQL that follows `FROM chats`, with `projects` joined. */
export function selectChats(db: ReadDb, clauses: string, ...values: unknown[]): ChatSummary[] {
  const rows = db.all<ChatRow>(
    `SELECT chats.id, source, session_id AS sessionId, title, folder, projects.id AS projectId, projects.name AS project,
       branch, model, parent_id AS parentId, device_id AS deviceId, started_at AS startedAt, updated_at AS updatedAt,
       message_count AS messageCount, pinned, archived, unattended, prompts_only AS promptsOnly, ${PRIVACY_COLUMNS}
     FROM ${withProjects('chats')} ${clauses}`,
    ...values,
  );
  return withPrivacy(db, rows).map((row) => ({
    ...row,
    startedAt: new Date(row.startedAt).toISOString(),
    updatedAt: new Date(row.updatedAt).toISOString(),
    pinned: row.pinned === 1,
    archived: row.archived === 1,
    unattended: row.unattended === 1,
    promptsOnly: row.promptsOnly === 1,
  }));
}

interface MessageRow {
  id: string;
  role: Role;
  text: string;
  at: number;
  undone: number;
  steps: string | null;
}

/** Messages chosen by the SQL that follows `FROM entries`, with `messages` joined. */
export function selectMessages(db: ReadDb, clauses: string, ...values: unknown[]): Message[] {
  const rows = db.all<MessageRow>(
    `SELECT messages.id, role, text, at, undone, ${STEPS} FROM entries JOIN messages ON messages.key = message ${clauses}`,
    ...values,
  );
  return rows.map(({ id, role, text, at, undone, steps }) => ({
    id,
    role,
    text,
    at: new Date(at).toISOString(),
    ...(undone === 1 && { undone: true }),
    ...(steps !== null && { steps: parseSteps(steps) }),
  }));
}

export function chatKey(db: ReadDb, id: string): number | undefined {
  return db.value<number>('SELECT key FROM chats WHERE id = ?', id);
}

export function hasChat(db: ReadDb, id: string): boolean {
  return chatKey(db, id) !== undefined;
}

export function hasMessage(db: ReadDb, id: string): boolean {
  return db.value('SELECT 1 FROM messages WHERE id = ?', id) !== undefined;
}

export interface StoredChat {
  key: number;
  promptsOnly: number;
}

/** What an arrival must know of the chat that it joins. */
export function storedChat(db: ReadDb, id: string): StoredChat | undefined {
  return db.get<StoredChat>('SELECT key, prompts_only AS promptsOnly FROM chats WHERE id = ?', id);
}

/** Finds a chat by its id, the start of its id, or the agent's session id. */
export function findChat(db: ReadDb, reference: string): { key: number; id: string } {
  const wanted = reference.trim().toLowerCase();
  if (!wanted) throw new AfterwordError('invalid-input', 'Give the id of a chat.');
  const matching = (condition: string) =>
    db.all<{ key: number; id: string }>(`SELECT key, id FROM chats WHERE ${condition} LIMIT 2`, { wanted });
  const byId = matching("id BETWEEN :wanted AND :wanted || 'z'");
  const [chat, another] = byId.length > 0 ? byId : matching('lower(session_id) = :wanted');
  if (!chat) throw new AfterwordError('not-found', `There is no chat ${reference}.`);
  if (another) throw new AfterwordError('conflict', `Several chats match ${reference}. Give more of the id.`);
  return chat;
}

export function chatSummary(db: ReadDb, key: number): ChatSummary {
  const [summary] = selectChats(db, 'WHERE key = ?', key);
  if (!summary) throw new AfterwordError('not-found', 'That chat no longer exists.');
  return summary;
}

export function wholeChat(db: ReadDb, key: number): Chat {
  return {
    ...chatSummary(db, key),
    messages: selectMessages(db, `WHERE chat = ? ORDER BY ${READING_ORDER}`, key).map(writerMarker(db, key)),
  };
}
