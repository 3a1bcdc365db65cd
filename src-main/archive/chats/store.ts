import { LIMITS } from '#shared/model.ts';
import { clip, firstLine } from '#shared/text.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { STAND_IN } from '../../text/messages/arrival.ts';
import type { Arrival, ChatFacts, CleanMessage } from '../../text/messages/arrival.ts';
import { admit } from '../erasure/admit.ts';
import { keepPrivate } from '../projects/keeping.ts';
import { nextRevision } from '../schema/revisions.ts';
import { indexMessages, unindexMessages } from '../words/message-index.ts';
import { parseSteps, storedChat } from './rows.ts';

/** The one way in for chat text. Storing the same arrival again changes nothing, and what was erased stays out. */
export function storeArrivals(db: WriteDb, arrivals: readonly Arrival[]): void {
  const batch: Batch = { db, revision: nextRevision(db), unindexed: new Map(), changedChats: new Set() };
  for (const arrival of arrivals) storeArrival(batch, arrival);
  for (const key of batch.changedChats) refreshChat(db, key, batch.revision);
  keepPrivate(
    db,
    'chats',
    arrivals.map(({ chat }) => chat.id),
  );
  // Last, because FTS5 writes out a segment whenever another statement opens a savepoint.
  indexMessages(db, batch.unindexed);
}

interface Batch {
  db: WriteDb;
  revision: number;
  unindexed: Map<number, CleanMessage>;
  changedChats: Set<number>;
}

function storeArrival(batch: Batch, arrival: Arrival): void {
  const { db } = batch;
  const admitted = admit(db, arrival);
  if (!admitted) return;
  const { chat, messages } = admitted;
  const stored = storedChat(db, chat.id);
  // Prompts rescued from a log give way to the transcript, whichever arrives first.
  if (stored ? chat.promptsOnly && !stored.promptsOnly : messages.length === 0) return;
  const key = stored?.key ?? createChat(batch, chat);
  if (stored?.promptsOnly && chat.promptsOnly === false) {
    indexMessages(db, batch.unindexed);
    batch.unindexed.clear();
    dropStandIns(db, key);
  }
  updateFacts(batch, chat);

  for (const message of messages) if (storeMessage(batch, key, message) > 0) batch.changedChats.add(key);
}

function createChat({ db, revision }: Batch, chat: ChatFacts): number {
  const { lastInsertRowid } = db.run(
    'INSERT INTO chats (id, source, session_id, device_id, project_id, revision) VALUES (?, ?, ?, ?, ?, ?)',
    chat.id,
    chat.source,
    chat.sessionId,
    chat.deviceId ?? deviceId.read(db),
    chat.projectId ?? null,
    revision,
  );
  return Number(lastInsertRowid);
}

const FACTS = '(agent_title, folder, branch, model, parent_id, unattended, prompts_only)';
const NEW_FACTS = `(coalesce(:title, agent_title), coalesce(:folder, folder), coalesce(:branch, branch), coalesce(:model, model),
  coalesce(:parent, parent_id), coalesce(:unattended, unattended), coalesce(:promptsOnly, prompts_only))`;

function updateFacts({ db, revision }: Batch, chat: ChatFacts): void {
  const flag = (value?: boolean) => (value === undefined ? null : Number(value));
  db.run(
    `UPDATE chats SET ${FACTS} = ${NEW_FACTS}, revision = :revision WHERE id = :id AND ${FACTS} IS NOT ${NEW_FACTS}`,
    {
      id: chat.id,
      title: chat.agentTitle || null,
      folder: chat.folder ?? null,
      branch: chat.branch ?? null,
      model: chat.model ?? null,
      parent: chat.parentId ?? null,
      unattended: flag(chat.unattended),
      promptsOnly: flag(chat.promptsOnly),
      revision,
    },
  );
}

/** Gives the number of entries that changed. */
function storeMessage(batch: Batch, chat: number, message: CleanMessage): number {
  const { db, revision } = batch;
  const { id, position, role, at, text } = message;
  const undone = message.undone ? 1 : 0;
  const steps = message.steps ? JSON.stringify(message.steps) : null;
  const secrets = message.secrets?.length ? JSON.stringify(message.secrets) : null;
  // Nearly every message is new, and these two plain inserts cost half of a lookup and an upsert.
  const added = db.run(
    'INSERT OR IGNORE INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?)',
    id,
    role,
    at,
    secrets,
    text,
    steps,
  );
  if (added.changes > 0) {
    const key = Number(added.lastInsertRowid);
    batch.unindexed.set(key, message);
    return db.run(
      'INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?)',
      chat,
      position,
      key,
      undone,
      revision,
    ).changes;
  }
  return db.run(
    `INSERT INTO entries VALUES (?, ?, ?, ?, ?)
     ON CONFLICT (message, chat) DO UPDATE SET position = excluded.position, undone = excluded.undone, revision = excluded.revision
     WHERE position != excluded.position OR undone != excluded.undone`,
    chat,
    position,
    updateMessage(batch, message, { steps, secrets }),
    undone,
    revision,
  ).changes;
}

/** A run of tool work grows while its turn is open, and better rules remove more. Gives the message's key. */
function updateMessage(
  { db, revision, unindexed, changedChats }: Batch,
  message: CleanMessage,
  { steps, secrets }: Record<'steps' | 'secrets', string | null>,
): number {
  const stored = db.get<{ key: number; role: string; text: string; steps: string | null }>(
    'SELECT key, role, text, steps FROM messages WHERE id = ?',
    message.id,
  );
  if (!stored) throw new Error('A message could not be stored.');
  const { key } = stored;
  if (stored.role === message.role && stored.text === message.text && stored.steps === steps) return key;
  // A fork, or an older copy of a file, can end in the middle of a run that is here in full.
  if (message.steps && message.steps.length < (parseSteps(stored.steps)?.length ?? 0)) return key;

  if (!unindexed.has(key)) unindexMessages(db, [key]);
  unindexed.set(key, message);
  db.run(
    'UPDATE messages SET role = ?, secrets = ?, text = ?, steps = ? WHERE key = ?',
    message.role,
    secrets,
    message.text,
    steps,
    key,
  );
  const chats = db.column<number>(
    'UPDATE entries SET revision = ? WHERE message = ? RETURNING chat',
    revision,
    key,
  );
  for (const chat of chats) changedChats.add(chat);
  return key;
}

/** Takes a chat's stand-ins out of it, with no tombstones: nobody deleted them. Says how many there were. */
export function dropStandIns(db: WriteDb, chat: number): number {
  const standIns = db.column<number>(
    'SELECT key FROM entries JOIN messages ON key = message WHERE chat = ? AND id GLOB ?',
    chat,
    `${STAND_IN}*`,
  );
  for (const key of standIns) db.run('DELETE FROM entries WHERE chat = ? AND message = ?', chat, key);
  const unheld = standIns.filter((key) => !db.value('SELECT 1 FROM entries WHERE message = ?', key));
  unindexMessages(db, unheld);
  for (const key of unheld) db.run('DELETE FROM messages WHERE key = ?', key);
  return standIns.length;
}

/** Works out again all that a chat's row derives from its messages. */
export function refreshChat(db: WriteDb, key: number, revision: number): void {
  const held = 'FROM entries JOIN messages ON messages.key = message WHERE chat = :key';
  const prompt = (undone: number) =>
    db.value<string>(`SELECT text ${held} AND role = 'user' AND undone = :undone ORDER BY position LIMIT 1`, {
      key,
      undone,
    });
  db.run(
    `UPDATE chats SET
       prompt_title = :title,
       started_at = coalesce((SELECT at ${held} ORDER BY position LIMIT 1), started_at),
       updated_at = coalesce((SELECT at ${held} ORDER BY position DESC LIMIT 1), updated_at),
       message_count = (SELECT count(*) FROM entries WHERE chat = :key),
       revision = :revision
     WHERE key = :key`,
    { key, revision, title: clip(firstLine(prompt(0) ?? prompt(1) ?? ''), LIMITS.titleCharacters) || null },
  );
}
