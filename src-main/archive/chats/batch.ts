import { LIMITS } from '#shared/model.ts';
import { clip, firstLine } from '#shared/text.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { nextRevision, noteRemoval } from '../schema/revisions.ts';
import { currentRevision } from '../schema/revisions.ts';
import { messagesEverAdded } from './added.ts';

/** Changes to messages and their places, after which each chat that they touched is brought up to date once. */
export interface Batch {
  db: WriteDb;
  revision: number;
  newMessages: number;
  /** A chat is `retracted` when it has lost text, and copies of it elsewhere have to be replaced. */
  touch(chats: Iterable<number>, how?: 'changed' | 'retracted'): void;
}

/** Call it inside a transaction. */
export function inBatch<Result>(db: WriteDb, work: (batch: Batch) => Result): Result {
  const touched = new Map<number, boolean>();
  const batch: Batch = {
    db,
    // It is taken only once a chat has been touched, so that a batch which changes nothing leaves no mark.
    revision: currentRevision(db) + 1,
    newMessages: 0,
    touch(chats, how) {
      for (const chat of chats) touched.set(chat, how === 'retracted' || touched.get(chat) === true);
    },
  };
  const result = work(batch);
  if (batch.newMessages > 0) messagesEverAdded.write(db, messagesEverAdded.read(db) + batch.newMessages);
  const revision = touched.size > 0 ? nextRevision(db) : 0;
  for (const [chat, isRetracted] of touched) refreshChat(db, chat, revision, isRetracted);
  return result;
}

/** Works out again all that a chat's row derives from its messages. */
function refreshChat(db: WriteDb, key: number, revision: number, isRetracted: boolean): void {
  const held = 'FROM entries JOIN messages ON messages.key = message WHERE chat = :key';
  const prompt = (undone: number) =>
    db.value<string>(`SELECT text ${held} AND role = 'user' AND undone = :undone ORDER BY position LIMIT 1`, {
      key,
      undone,
    });
  const messages = db.value<number>(
    `UPDATE chats SET
      prompt_title = :title,
      started_at = coalesce((SELECT at ${held} ORDER BY position LIMIT 1), started_at),
      updated_at = coalesce((SELECT at ${held} ORDER BY position DESC LIMIT 1), updated_at),
      message_count = (SELECT count(*) FROM entries WHERE chat = :key),
      retracted = max(retracted, :retracted),
      revision = :revision
    WHERE key = :key RETURNING message_count`,
    {
      key,
      revision,
      retracted: isRetracted ? revision : 0,
      title: clip(firstLine(prompt(0) ?? prompt(1) ?? ''), LIMITS.titleCharacters) || null,
    },
  );
  // An empty chat goes. It gets no tombstone: should its session go on, the new turns are welcome.
  if (messages !== 0) return;
  db.run('DELETE FROM chats WHERE key = ?', key);
  noteRemoval(db);
}
