import { AMONG } from '../../platform/database/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { Arrival } from '../../text/messages/arrival.ts';
import { messageTerms } from '../../text/words/terms.ts';
import { chatKey } from '../chats/rows.ts';
import { refreshChat, storeArrivals } from '../chats/store.ts';
import { editField, nextRevision } from '../schema/revisions.ts';
import { writePendingTombstones, writeTombstones } from '../tombstones/tombstones.ts';
import type { Tombstone } from '../tombstones/tombstones.ts';
import { indexMessages, indexNote } from '../words/message-index.ts';
import { markThinned } from './admit.ts';
import { removeRows } from './erase.ts';
import { planErasure } from './plan.ts';
import type { Plan, Targets } from './plan.ts';
import { keysOf } from './stored-messages.ts';

// The rows go at once, so no query can show them and no crash can bring them back. Only memory holds a copy.

type Row = Record<string, unknown>;

export interface Undo {
  plan: Plan;
  rows: Record<'chats' | 'messages' | 'notes' | 'entries', Row[]>;
  thinnedBefore: string[];
}

/** Erases, but keeps the tombstones from other devices until `finishErasure`. */
export function beginErasure(db: WriteDb, targets: Targets): Undo {
  const plan = planErasure(db, targets);
  const undo = {
    plan,
    rows: copyRows(db, plan),
    thinnedBefore: db.column<string>('SELECT id FROM thinned_chats'),
  };
  removeRows(db, plan);
  writePendingTombstones(db, plan.tombstones);
  for (const { id } of plan.thinned) markThinned(db, id);
  return undo;
}

export function finishErasure(db: WriteDb): void {
  writeTombstones(db, db.all<Tombstone>('DELETE FROM pending_tombstones RETURNING kind, id'));
}

/** Puts everything back, and then stores what was turned away meanwhile. */
export function undoErasure(db: WriteDb, { plan, rows, thinnedBefore }: Undo, heldBack: Arrival[]): void {
  const revision = nextRevision(db);
  db.run('DELETE FROM pending_tombstones');
  db.run(`DELETE FROM thinned_chats WHERE id NOT ${AMONG}`, JSON.stringify(thinnedBefore));
  for (const { title: _generated, ...chat } of rows.chats) db.copyIn('chats', chat);
  for (const message of rows.messages) db.copyIn('messages', message);
  for (const note of rows.notes) db.copyIn('notes', { ...note, revision });

  // A chat that was left empty comes back under a new key if its session goes on.
  const keys = new Map(rows.chats.map(({ key, id }) => [key, chatKey(db, String(id))]));
  for (const entry of rows.entries) db.copyIn('entries', { ...entry, chat: keys.get(entry.chat), revision });
  for (const { id, agentTitle, chosenTitle, losesAgentTitle, losesChosenTitle } of plan.thinned) {
    if (losesAgentTitle) db.run('UPDATE chats SET agent_title = ? WHERE id = ?', agentTitle, id);
    if (losesChosenTitle) editField(db, 'chats', id, 'chosen_title', chosenTitle);
  }
  for (const key of keys.values()) refreshChat(db, Number(key), revision);

  indexMessages(
    db,
    new Map(
      plan.messages.map((message) => [
        message.key,
        { ...message, position: 0, terms: messageTerms(message) },
      ]),
    ),
  );
  for (const { key } of rows.notes) indexNote(db, Number(key));
  storeArrivals(db, heldBack);
}

function copyRows(db: WriteDb, { messages, chats, thinned, notes }: Plan): Undo['rows'] {
  return {
    chats: db.all(`SELECT * FROM chats WHERE key ${AMONG}`, keysOf([...chats, ...thinned])),
    messages: db.all(`SELECT * FROM messages WHERE key ${AMONG}`, keysOf(messages)),
    notes: db.all(`SELECT * FROM notes WHERE id ${AMONG}`, JSON.stringify(notes)),
    entries: db.all(
      `SELECT * FROM entries WHERE chat ${AMONG} OR message ${AMONG}`,
      keysOf(chats),
      keysOf(messages),
    ),
  };
}
