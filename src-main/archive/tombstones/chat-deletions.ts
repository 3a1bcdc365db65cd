import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { kindOfLostId } from '../../text/messages/lost-ids.ts';

// Deleting a chat spares what any chat that already existed holds, wherever that chat is and whenever it arrives.
// So its messages get no tombstones. They are listed with the time, and each chat that holds one is judged by that.

export interface ChatDeletion {
  id: string;
  /** Unix milliseconds. */
  at: number;
  parentId: string | null;
  /** The other chats that were known to hold its messages. */
  spared: string[];
  /** Those that it was in or kept for. A fork that turns up later is as private as they are. */
  projects: string[];
}

export interface WholeChatDeletion extends ChatDeletion {
  messages: string[];
}

export function chatDeletion(db: ReadDb, id: string): ChatDeletion | undefined {
  const row = db.get<Omit<ChatDeletion, 'spared' | 'projects'> & Record<'spared' | 'projects', string>>(
    'SELECT id, at, parent_id AS parentId, spared, projects FROM chat_deletions WHERE id = ?',
    id,
  );
  const list = (json: string) => JSON.parse(json) as string[];
  return row && { ...row, spared: list(row.spared), projects: list(row.projects) };
}

export function messagesDeletedWith(db: ReadDb, chatId: string): string[] {
  return db.column('SELECT message FROM deleted_with WHERE chat = ? ORDER BY message', chatId);
}

export function hasChatDeletions(db: ReadDb): boolean {
  return db.value('SELECT 1 FROM chat_deletions') !== undefined;
}

/** Whether a message went with a chat, and no other here holds it. */
export function wentWithItsChat(db: ReadDb, id: string): boolean {
  const sql = 'SELECT 1 FROM deleted_with WHERE message = :id AND :id NOT IN (SELECT id FROM messages)';
  return db.value(sql, { id }) !== undefined;
}

/** Adds to what is known of a deletion, and says whether that was news. It is pending until it has a revision. */
export function noteChatDeletion(db: WriteDb, { messages, ...told }: WholeChatDeletion): boolean {
  const known = chatDeletion(db, told.id);
  const both = (list: 'spared' | 'projects') =>
    [...new Set([...told[list], ...(known?.[list] ?? [])])].sort();
  const merged: ChatDeletion = {
    id: told.id,
    at: Math.min(told.at, known?.at ?? Infinity),
    parentId: known?.parentId ?? told.parentId,
    spared: both('spared'),
    projects: both('projects'),
  };
  db.run(
    `INSERT INTO chat_deletions VALUES (:id, :at, :parentId, :spared, :projects, NULL)
    ON CONFLICT DO UPDATE SET at = :at, parent_id = :parentId, spared = :spared, projects = :projects`,
    { ...merged, spared: JSON.stringify(merged.spared), projects: JSON.stringify(merged.projects) },
  );
  const listing = 'INSERT OR IGNORE INTO deleted_with SELECT value, ? FROM json_each(?)';
  const { changes } = db.run(listing, told.id, JSON.stringify(messages));
  return changes > 0 || JSON.stringify(merged) !== JSON.stringify(known);
}

/** For each of these messages that a deleted chat held, the latest such chat. */
export function deletionsAmong(db: ReadDb, ids: readonly string[]): Map<string, string> {
  const rows = db.all<{ message: string; chat: string }>(
    `SELECT message, chat FROM deleted_with JOIN chat_deletions ON id = chat WHERE message ${AMONG} ORDER BY at`,
    JSON.stringify(ids),
  );
  return new Map(rows.map(({ message, chat }) => [message, chat]));
}

/** What is known of a chat that holds messages of a deleted one. */
export interface Heir {
  id: string;
  sessionId?: string | null;
  parentId?: string | null;
  forkedAt?: number;
  messages: readonly { id: string; at: number }[];
}

const isSpared = (deletion: ChatDeletion, { id }: Heir) =>
  deletion.spared.includes(id) || deletion.parentId === id;

/** Whether a chat that holds messages of a deleted one is that one itself, read from a file that has lost its id. */
export function isDeletedOne(deletion: ChatDeletion, heir: Heir): boolean {
  const areRoots = kindOfLostId(heir.sessionId) === 'root' && !heir.parentId && !deletion.parentId;
  return areRoots && !isSpared(deletion, heir);
}

/** Whether a chat existed when another was deleted. Undefined while it has shown nothing of its own. */
export function existedBefore(db: ReadDb, deletion: ChatDeletion, heir: Heir): boolean | undefined {
  if (isSpared(deletion, heir)) return true;
  // Nothing shows that it is another chat than the deleted one.
  if (kindOfLostId(heir.sessionId) && heir.parentId !== deletion.id) return false;
  if (heir.forkedAt !== undefined) return heir.forkedAt <= deletion.at;
  const isOwn = ({ id }: { id: string }) =>
    !db.value(
      `SELECT 1 FROM deleted_with WHERE chat = :chat AND message = :id
      UNION ALL SELECT 1 FROM tombstones WHERE kind = 'message' AND id = :id`,
      { chat: deletion.id, id },
    );
  // A fork's messages began in a chat that is no fork.
  if (deletion.parentId !== null && !heir.parentId) return true;
  const firstOwn = heir.messages.toSorted((a, b) => a.at - b.at).find(isOwn);
  return firstOwn && firstOwn.at <= deletion.at;
}
