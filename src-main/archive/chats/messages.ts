import type { Role } from '#shared/model.ts';
import { AMONG, idList } from '../../platform/database/database.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { hasOnlyGrown, isSameWording } from '../../text/messages/content.ts';
import type { Wording } from '../../text/messages/content.ts';
import { renewKey } from '../schema/revisions.ts';
import { inBatch } from './batch.ts';
import type { Batch } from './batch.ts';
import { addSteps, parseSteps, removeSteps, STEPS } from './steps.ts';

/** A message apart from its place in any chat. */
export interface Content extends Wording {
  id: string;
  role: Role;
  at: number;
  secrets?: string[];
  /** Given by another device. Left out, it is worked out here. */
  version?: number;
}

export interface StoredMessage extends Content {
  key: number;
  secrets: string[];
  version: number;
}

/** Where a message stands in one chat. */
export interface Spot {
  position: number;
  undone?: boolean;
  /** Like a message's `version`. */
  placeVersion?: number;
}

export type ContentRow = Omit<StoredMessage, 'steps' | 'secrets'> &
  Record<'steps' | 'secrets', string | null>;
export const CONTENT = `messages.key, messages.id, role, at, text, ${STEPS}, secrets, messages.version`;

export function contentOf({ key, id, role, at, text, steps, secrets, version }: ContentRow): StoredMessage {
  const kinds = secrets === null ? [] : (JSON.parse(secrets) as string[]);
  return { key, id, role, at, text, steps: parseSteps(steps), secrets: kinds, version };
}

/** The messages chosen by the SQL that follows `FROM messages`. */
export function storedMessages(db: ReadDb, clauses: string, ...values: unknown[]): StoredMessage[] {
  return db.all<ContentRow>(`SELECT ${CONTENT} FROM messages ${clauses}`, ...values).map(contentOf);
}

/** Streams them all, newest first. Nothing can be written meanwhile. */
export function everyMessage(db: ReadDb): IteratorObject<StoredMessage> {
  return streamed(db, 'ORDER BY key DESC');
}

/** Likewise those of one chat, in no order, with any of `joining` that are stored already. */
export function messagesOfChat(
  db: ReadDb,
  chat: number,
  joining: readonly { id: string }[] = [],
): IteratorObject<StoredMessage> {
  const keys = `SELECT message FROM entries WHERE chat = ? UNION ALL SELECT key FROM messages WHERE id ${AMONG}`;
  return streamed(db, `WHERE key IN (${keys})`, chat, idList(joining));
}

function streamed(db: ReadDb, clauses: string, ...values: unknown[]): IteratorObject<StoredMessage> {
  return Iterator.from(db.each<ContentRow>(`SELECT ${CONTENT} FROM messages ${clauses}`, ...values)).map(
    contentOf,
  );
}

export function storedMessage(db: ReadDb, id: string): StoredMessage | undefined {
  return storedMessages(db, 'WHERE id = ?', id)[0];
}

export function firstPrompt(db: ReadDb, chat: number): number | undefined {
  return db.value<number>(
    "SELECT key FROM entries JOIN messages ON key = message WHERE chat = ? AND role = 'user' ORDER BY position LIMIT 1",
    chat,
  );
}

export function spotOf(db: ReadDb, chat: number, message: number): Required<Spot> | undefined {
  const row = db.get<Record<keyof Spot, number>>(
    'SELECT position, undone, version AS placeVersion FROM entries WHERE message = ? AND +chat = ?',
    message,
    chat,
  );
  return row && { ...row, undone: row.undone === 1 };
}

/** The keys of these rows, as the list that `AMONG` takes. */
export function keyList(rows: readonly { key: number }[]): string {
  return JSON.stringify(rows.map(({ key }) => key));
}

const secretsColumn = ({ secrets }: Content) => (secrets?.length ? JSON.stringify(secrets) : null);

/** Gives its key, or nothing if a message with its id is stored already. */
export function addMessage(batch: Batch, content: Content): number | undefined {
  const { db } = batch;
  const { id, role, at, version = 0, text } = content;
  const { changes, lastInsertRowid } = db.run(
    'INSERT OR IGNORE INTO messages (id, role, at, version, secrets, text) VALUES (?, ?, ?, ?, ?, ?)',
    id,
    role,
    at,
    version,
    secretsColumn(content),
    text,
  );
  if (changes === 0) return undefined;
  batch.newMessages++;
  addSteps(db, Number(lastInsertRowid), content.steps);
  return Number(lastInsertRowid);
}

/** The one way to change a message: in every chat that holds it, and for the index. Gives its key, which may be new. */
export function reviseMessage(
  { db, revision, touch }: Batch,
  stored: StoredMessage,
  content: Content,
): number {
  const isSame = content.role === stored.role && isSameWording(content, stored);
  const isRetracted = !isSame && !hasOnlyGrown(stored, content);
  const { role, at, text, version = stored.version + Number(isRetracted) } = content;
  const key = isSame ? stored.key : renewKey(db, 'messages', stored.key);
  db.run(
    'UPDATE messages SET (role, at, version, secrets, text) = (?, ?, ?, ?, ?) WHERE key = ?',
    role,
    at,
    version,
    secretsColumn(content),
    text,
    key,
  );
  removeSteps(db, key);
  addSteps(db, key, content.steps);
  const chats = db.column<number>(
    'UPDATE entries SET revision = ? WHERE message = ? RETURNING chat',
    revision,
    key,
  );
  touch(chats, isRetracted ? 'retracted' : 'changed');
  return key;
}

/** Puts a message in a chat, or moves it there. */
export function placeMessage(
  { db, revision, touch }: Batch,
  chat: number,
  message: number,
  spot: Spot,
): void {
  const { position, placeVersion } = spot;
  const values = [position, spot.undone ? 1 : 0];
  // Nearly every entry is new, and a plain insert costs half of a lookup and an upsert.
  const adding = 'INSERT OR IGNORE INTO entries (position, undone, version, revision, chat, message)';
  if (
    db.run(`${adding} VALUES (?, ?, ?, ?, ?, ?)`, ...values, placeVersion ?? 0, revision, chat, message)
      .changes
  )
    return touch([chat]);

  const old = spotOf(db, chat, message) as Required<Spot>;
  const isSame = old.position === position && old.undone === Boolean(spot.undone);
  const version = placeVersion ?? old.placeVersion + Number(!isSame);
  if (isSame && version === old.placeVersion) return;
  db.run(
    'UPDATE entries SET (position, undone, version, revision) = (?, ?, ?, ?) WHERE +chat = ? AND message = ?',
    ...values,
    version,
    revision,
    chat,
    message,
  );
  // The sync store's pieces are known by the positions that they hold.
  touch([chat], old.position === position ? 'changed' : 'retracted');
}

/** Says of a chat's messages between two positions, both included, whether they are undone. */
export function markUndone(
  db: WriteDb,
  chatId: string,
  { from, to, undone }: { from: number; to: number; undone: boolean },
  except: readonly { id: string }[] = [],
): void {
  inBatch(db, ({ revision, touch }) => {
    const chats = db.column<number>(
      `UPDATE entries SET undone = :undone, version = version + 1, revision = :revision
      WHERE chat = (SELECT key FROM chats WHERE id = :chatId) AND position BETWEEN :from AND :to AND undone != :undone
      AND message NOT IN (SELECT key FROM messages WHERE id ${AMONG}) RETURNING chat`,
      idList(except),
      { chatId, from, to, undone: Number(undone), revision },
    );
    touch(chats);
  });
}

/** Takes messages out of one chat. Those that no other holds go altogether, with no tombstones. */
export function withdrawMessages({ db, touch }: Batch, chat: number, messages: readonly number[]): void {
  if (messages.length === 0) return;
  const keys = JSON.stringify(messages);
  db.run(`DELETE FROM entries WHERE message ${AMONG} AND +chat = ?`, keys, chat);
  db.run(`DELETE FROM messages WHERE key ${AMONG} AND key NOT IN (SELECT message FROM entries)`, keys);
  touch([chat], 'retracted');
}
