import { AMONG } from '../../platform/database/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { refreshChat } from '../chats/store.ts';
import { editField, nextRevision } from '../schema/revisions.ts';
import { hasTombstone, writeTombstones } from '../tombstones/tombstones.ts';
import type { Tombstone, TombstoneKind } from '../tombstones/tombstones.ts';
import { unindexMessages, unindexNote } from '../words/message-index.ts';
import { markThinned } from './admit.ts';
import { hasErasedSource } from './answer-sources.ts';
import { planErasure } from './plan.ts';
import type { Plan, Targets } from './plan.ts';

/** Erases for good, inside the caller's transaction. Await `scrub` after it before reporting it as done. */
export function erase(db: WriteDb, targets: Targets): Plan {
  return carryOut(db, planErasure(db, targets));
}

function carryOut(db: WriteDb, plan: Plan): Plan {
  removeRows(db, plan);
  writeTombstones(db, plan.tombstones);
  for (const { id } of plan.thinned) markThinned(db, id);
  return plan;
}

/** Takes in the erasures of another device or a backup. Call it before storing anything else from there. */
export function applyTombstones(db: WriteDb, tombstones: readonly Tombstone[]): void {
  const fresh = tombstones.filter((tombstone) => !hasTombstone(db, tombstone));
  if (fresh.length === 0) return;
  const ids = (of: TombstoneKind) => fresh.filter(({ kind }) => kind === of).map(({ id }) => id);
  carryOut(
    db,
    planErasure(db, { messages: ids('message'), chats: ids('chat'), notes: ids('note') }, 'elsewhere'),
  );
  writeTombstones(db, fresh);
  db.run(
    `UPDATE chats SET agent_title = NULL, revision = ? WHERE agent_title NOT NULL AND id ${AMONG}`,
    nextRevision(db),
    JSON.stringify(ids('title')),
  );
}

/** Ties a stored answer to the messages and notes that it drew on, so that it goes when any of them does. */
export function recordSources(db: WriteDb, answer: string, sources: readonly string[]): void {
  for (const [index, source] of sources.entries())
    db.run('INSERT OR IGNORE INTO answer_sources VALUES (?, ?, ?)', source, answer, index + 1);
  if (hasErasedSource(db, sources)) erase(db, { messages: [answer] });
}

export function removeRows(db: WriteDb, { messages, chats, notes, thinned }: Plan): void {
  const messageKeys = messages.map(({ key }) => key);
  const chatKeys = JSON.stringify(chats.map(({ key }) => key));
  unindexMessages(db, messageKeys);
  for (const key of db.column<number>(`SELECT key FROM notes WHERE id ${AMONG}`, JSON.stringify(notes)))
    unindexNote(db, key);
  db.run(`DELETE FROM entries WHERE chat ${AMONG}`, chatKeys);
  db.run(`DELETE FROM entries WHERE message ${AMONG}`, JSON.stringify(messageKeys));
  db.run(`DELETE FROM messages WHERE key ${AMONG}`, JSON.stringify(messageKeys));
  db.run(`DELETE FROM chats WHERE key ${AMONG}`, chatKeys);
  db.run(`DELETE FROM notes WHERE id ${AMONG}`, JSON.stringify(notes));

  for (const { key, id, losesAgentTitle, losesChosenTitle } of thinned) {
    if (losesAgentTitle) db.run('UPDATE chats SET agent_title = NULL WHERE key = ?', key);
    if (losesChosenTitle) editField(db, 'chats', id, 'chosen_title', null);
    refreshChat(db, key, nextRevision(db));
    // It gets no tombstone: should its session go on, the new turns are welcome.
    db.run('DELETE FROM chats WHERE key = ? AND message_count = 0', key);
  }
}
