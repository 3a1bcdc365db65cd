import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import type { Arrival } from '../../text/messages/arrival.ts';
import { inBatch } from '../chats/batch.ts';
import type { Batch } from '../chats/batch.ts';
import { withdrawMessages } from '../chats/messages.ts';
import { chatKey, hasMessage } from '../chats/rows.ts';
import { editField } from '../schema/stamped.ts';
import {
  chatDeletion,
  deletionsAmong,
  existedBefore,
  hasChatDeletions,
  isDeletedOne,
  noteChatDeletion,
} from '../tombstones/chat-deletions.ts';
import type { Heir } from '../tombstones/chat-deletions.ts';
import { recordErasure } from '../tombstones/last-erasure.ts';
import { addTombstones, markThinned } from '../tombstones/tombstones.ts';

// Which chats may hold the messages of a deleted one: those that existed before it was deleted.

/** Judges each deletion once for a chat. */
function judgeOf(db: ReadDb, heir: Heir): (deleted: string) => boolean | undefined {
  const verdicts = new Map<string, boolean | undefined>();
  return (deleted) => {
    const deletion = verdicts.has(deleted) ? undefined : chatDeletion(db, deleted);
    if (deletion) verdicts.set(deleted, existedBefore(db, deletion, heir));
    return verdicts.get(deleted);
  };
}

function storedHeir(db: ReadDb, id: string) {
  const messages = db.all<{ key: number; id: string; at: number }>(
    `SELECT messages.key, messages.id, at FROM chats JOIN entries ON chat = chats.key
    JOIN messages ON messages.key = message WHERE chats.id = ?`,
    id,
  );
  const facts = 'SELECT session_id AS sessionId, parent_id AS parentId FROM chats WHERE id = ?';
  return { id, ...db.get<Pick<Heir, 'sessionId' | 'parentId'>>(facts, id), messages };
}

/** A deleted chat that turns up under a second id is deleted under that too, with the turns that only it has. */
function deleteIfSameChat(db: WriteDb, heir: Heir, deletions: Map<string, string>): boolean {
  const same = [...new Set(deletions.values())]
    .flatMap((id) => chatDeletion(db, id) ?? [])
    .find((deletion) => isDeletedOne(deletion, heir));
  if (!same) return false;
  addTombstones(db, [{ kind: 'chat', id: heir.id }]);
  noteChatDeletion(db, { ...same, messages: heir.messages.map(({ id }) => id) });
  const key = chatKey(db, heir.id);
  const held = storedHeir(db, heir.id).messages.map((message) => message.key);
  if (key !== undefined) inBatch(db, (batch) => withdrawMessages(batch, key, held));
  return true;
}

/** Its title was most likely copied too. */
function disinherit(db: WriteDb, id: string): void {
  markThinned(db, id);
  addTombstones(db, [{ kind: 'title', id }]);
}

/**
 * The messages that a session may not bring. A long one comes in pieces, and may show only in a later one that it
 * is older than the deletion: then it is owed what was refused before.
 */
export function judgeInheritance(db: WriteDb, { chat, messages }: Arrival) {
  const refused = new Set<string>();
  if (!hasChatDeletions(db)) return { refused, isOwedMore: false };
  const deletions = deletionsAmong(
    db,
    messages.map(({ id }) => id),
  );
  // A deleted chat's list lacks what its session held and was never read here, such as its later turns.
  if (chat.parentId && chat.forkedAt !== undefined && chatDeletion(db, chat.parentId))
    for (const { id, at } of messages)
      if (at < chat.forkedAt && !deletions.has(id)) deletions.set(id, chat.parentId);
  const awaited = db.column<string>('SELECT chat FROM possible_heirs WHERE id = ?', chat.id);
  if (deletions.size + awaited.length === 0) return { refused, isOwedMore: false };

  const stored = storedHeir(db, chat.id);
  const heir = {
    ...chat,
    parentId: chat.parentId ?? stored.parentId,
    messages: [...stored.messages, ...messages],
  };
  if (deleteIfSameChat(db, heir, deletions))
    return { refused: new Set(messages.map(({ id }) => id)), isOwedMore: false };
  const existed = judgeOf(db, heir);
  // What is still stored is held by a chat that was spared, and can be had from there.
  for (const [id, deleted] of deletions) if (!existed(deleted) && !hasMessage(db, id)) refused.add(id);

  for (const deleted of new Set([...awaited, ...[...refused].flatMap((id) => deletions.get(id) ?? [])])) {
    if (existed(deleted) === undefined) db.insert('possible_heirs', { id: chat.id, chat: deleted });
    else db.run('DELETE FROM possible_heirs WHERE id = ? AND chat = ?', chat.id, deleted);
    if (existed(deleted) === false) disinherit(db, chat.id);
  }
  return { refused, isOwedMore: awaited.some(existed) };
}

/**
 * Takes the messages of deleted chats out of a stored chat that was made too late, on a computer that had not heard
 * of the deletion. Says whether there were any.
 */
export function cutLateInheritance(batch: Batch, chat: { key: number; id: string }): boolean {
  const { db } = batch;
  const held = `FROM entries JOIN messages ON messages.key = entries.message
    JOIN deleted_with ON deleted_with.message = messages.id WHERE entries.chat = ?`;
  if (!hasChatDeletions(db) || !db.value(`SELECT 1 ${held}`, chat.key)) return false;

  const heir = storedHeir(db, chat.id);
  const deletions = deletionsAmong(
    db,
    heir.messages.map(({ id }) => id),
  );
  if (deleteIfSameChat(db, heir, deletions)) return true;
  const judges = new Map([[chat.id, judgeOf(db, heir)]]);
  function mayHold(holder: string, deleted: string): boolean {
    if (!judges.has(holder)) judges.set(holder, judgeOf(db, storedHeir(db, holder)));
    return judges.get(holder)?.(deleted) !== false;
  }
  const late = heir.messages.filter(({ id, key }) => {
    const deleted = deletions.get(id);
    const holders = 'SELECT id FROM entries JOIN chats ON key = chat WHERE message = ?';
    return deleted && !db.column<string>(holders, key).some((holder) => mayHold(holder, deleted));
  });
  if (late.length === 0) return false;

  withdrawMessages(
    batch,
    chat.key,
    late.map(({ key }) => key),
  );
  editField(db, 'chats', chat.id, 'agent_title', null);
  disinherit(db, chat.id);
  recordErasure(db);
  return true;
}
