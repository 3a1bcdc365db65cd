// A copy of a chat, such as a continuation, holds stand-ins while its original is not here. They have ids of their own,
// so no tombstone names them. Import replaces them by reading the copy's session again. This does it with no session,
// for a copy that came by export, backup or sync.
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { nextPosition, STAND_IN } from '../../text/messages/arrival.ts';
import type { CleanMessage } from '../../text/messages/arrival.ts';
import { inBatch } from '../chats/batch.ts';
import { CONTENT, contentOf, placeMessage } from '../chats/messages.ts';
import type { ContentRow, StoredMessage } from '../chats/messages.ts';
import { storedChat } from '../chats/rows.ts';
import { isOutgrown, markOutgrown, shedStandIns } from '../chats/stand-ins.ts';
import { editField } from '../schema/stamped.ts';
import { chatDeletion } from '../tombstones/chat-deletions.ts';
import { isRescued } from '../tombstones/prompt-twins.ts';
import { isDeletionPending, isErasedForGood, isThinned, markThinned } from '../tombstones/tombstones.ts';
import { settlePastes } from './pastes.ts';

interface Copy {
  key: number;
  id: string;
  original: string;
}

type Placed = StoredMessage & { position: number };

export const isStandIn = ({ id }: { id: string }) => id.startsWith(STAND_IN);

/** Settles the copies among these chats, those made of them, and all pastes. Says whether there were any. */
export function settleCopies(db: WriteDb, chats: readonly string[]): boolean {
  const hadStandIns = settleStandIns(db, chats);
  return settlePastes(db) || hadStandIns;
}

function settleStandIns(db: WriteDb, chats: readonly string[]): boolean {
  const ids = JSON.stringify(chats);
  const copies = db.all<Copy>(
    `SELECT key, id, parent_id AS original FROM chats WHERE parent_id NOT NULL AND (id ${AMONG} OR parent_id ${AMONG})
    AND (SELECT messages.id FROM entries JOIN messages ON messages.key = message
      WHERE chat = chats.key ORDER BY position LIMIT 1) GLOB '${STAND_IN}*'`,
    ids,
    ids,
  );
  if (copies.length === 0 || isDeletionPending(db)) return false;
  const settled = copies.filter((copy) => settle(db, copy)).map(({ id }) => id);
  if (settled.length > 0) settleStandIns(db, settled);
  return settled.length > 0;
}

function settle(db: WriteDb, copy: Copy): boolean {
  const messages = messagesOf(db, copy.id, { withUndone: true });
  const originals = messagesOf(db, copy.original);
  // A fork of a copy holds the same stand-ins as that.
  const shared = new Set(messagesOf(db, copy.original, { withUndone: true }).map(({ id }) => id));
  const standIns = messages.filter((each) => isStandIn(each) && !isRescued(each.id) && !shared.has(each.id));
  if (standIns.length === 0 || storedChat(db, copy.original)?.promptsOnly) return false;
  if (chatDeletion(db, copy.original)?.spared.includes(copy.id) && !isThinned(db, copy.original))
    return false;
  if (outlivesOriginal(db, { id: copy.id, messages }, copy.original)) return false;

  const matches = matchInOrder(standIns, originals);
  const until = standIns.reduce((latest, { at }) => Math.max(latest, at), 0);
  const hasLost = isThinned(db, copy.original) || isErasedForGood(db, { kind: 'chat', id: copy.original });
  // Either chat may be here only in part, or in an older state.
  const isCovered =
    !messages.every(isStandIn) &&
    originals.some(({ at }) => at >= until) &&
    matches.at(-1)?.standIn === standIns.at(-1);
  if (!hasLost && !isCovered) return false;

  const last = Math.max(nextPosition(0, until + 1) - 1, matches.at(-1)?.original.position ?? 0);
  // What the user erased from the copy is among those that match no stand-in.
  const inherited = isThinned(db, copy.id)
    ? matches.map(({ original }) => original)
    : originals.filter(({ position }) => position <= last);
  inBatch(db, (batch) => {
    for (const { key, position } of inherited) placeMessage(batch, copy.key, key, { position });
  });
  markOutgrown(db, copy.id);
  shedStandIns(db, copy.id);
  if (hasLost && matches.length < standIns.length) {
    markThinned(db, copy.id);
    // A copy is named after its original.
    editField(db, 'chats', copy.id, 'agent_title', null);
  }
  return true;
}

/** A copy that had a turn of its own before its original was deleted keeps what it holds, unless some was erased. */
export function outlivesOriginal(
  db: ReadDb,
  copy: { id: string; messages: readonly { id: string; at: number }[] },
  original: string,
): boolean {
  const deletion = chatDeletion(db, original);
  if (!deletion || isThinned(db, original) || isOutgrown(db, copy.id) || deletion.spared.includes(copy.id))
    return false;
  return copy.messages.some((message) => !isStandIn(message) && message.at <= deletion.at);
}

export function messagesOf(db: ReadDb, chatId: string, { withUndone = false } = {}): Placed[] {
  const rows = db.all<ContentRow & { position: number }>(
    `SELECT ${CONTENT}, position FROM chats JOIN entries ON chat = chats.key JOIN messages ON messages.key = message
    WHERE chats.id = ? AND (? OR NOT undone) ORDER BY position`,
    chatId,
    Number(withUndone),
  );
  return rows.map((row) => ({ ...contentOf(row), position: row.position }));
}

export function matchInOrder(standIns: CleanMessage[], originals: Placed[]) {
  const wording = ({ role, text }: CleanMessage) => `${role} ${text.trim()}`;
  const candidates = Map.groupBy(originals, wording);
  let after = 0;
  return standIns.flatMap((standIn) => {
    const original = candidates.get(wording(standIn))?.find(({ position }) => position > after);
    after = original?.position ?? after;
    return original ? [{ standIn, original }] : [];
  });
}
