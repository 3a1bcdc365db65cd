import { DAY_MS } from '#shared/days.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { TITLE_PROMPTS, titleFromPrompts } from '../../text/messages/prompt-title.ts';
import { currentRevision, nextRevision, noteRemoval } from '../schema/revisions.ts';
import { messagesEverAdded } from './added.ts';

/** Changes to messages and their places, after which each chat that they touched is brought up to date once. */
export interface Batch {
  db: WriteDb;
  revision: number;
  newMessages: number;
  /** Lines of tool work that a merge has taken into one, which their sender has yet to hear. */
  rejoinedLines: number;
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
    rejoinedLines: 0,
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
  // A clock that was wrong must not keep a chat the newest until the day that it showed.
  const timeAt = (end: 'ASC' | 'DESC') =>
    `(SELECT iif(at > :now + ${DAY_MS}, :now, at) ${held} ORDER BY position ${end} LIMIT 1)`;
  const messages = db.value<number>(
    `UPDATE chats SET
      prompt_title = :title,
      started_at = coalesce(${timeAt('ASC')}, started_at),
      updated_at = coalesce(${timeAt('DESC')}, updated_at),
      message_count = (SELECT count(*) FROM entries WHERE chat = :key),
      retracted = max(retracted, :retracted),
      revision = :revision
    WHERE key = :key RETURNING message_count`,
    {
      key,
      revision,
      retracted: isRetracted ? revision : 0,
      now: Date.now(),
      title: titleFromPrompts(firstPrompts(db, key, 0)) ?? titleFromPrompts(firstPrompts(db, key, 1)),
    },
  );
  // An empty chat goes. It gets no tombstone: should its session go on, the new turns are welcome.
  if (messages !== 0) return;
  db.run('DELETE FROM chats WHERE key = ?', key);
  noteRemoval(db);
}

/** One at a time, as the first nearly always does for a title. */
function* firstPrompts(db: ReadDb, chat: number, undone: 0 | 1): Generator<string> {
  for (let passed = 0; passed < TITLE_PROMPTS; passed++) {
    const text = db.value<string>(
      `SELECT text FROM entries JOIN messages ON messages.key = message
      WHERE chat = ? AND role = 'user' AND undone = ? ORDER BY position LIMIT 1 OFFSET ?`,
      chat,
      undone,
      passed,
    );
    if (text === undefined) return;
    yield text;
  }
}

/** Those stored while this computer's clock was ahead. If most are in the future, it is behind now, and none count. */
export function chatsFromTheFuture(db: ReadDb): number[] {
  const ahead = db.column<number>('SELECT key FROM chats WHERE updated_at > ?', Date.now() + DAY_MS);
  return ahead.length > 0 && 2 * ahead.length <= (db.value<number>('SELECT count(*) FROM chats') ?? 0)
    ? ahead
    : [];
}
