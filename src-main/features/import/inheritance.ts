import type { Inheritance } from '../../agents/sessions.ts';
import { hasErasures } from '../../archive/arrivals/admit.ts';
import { isStandIn, matchInOrder, messagesOf, outlivesOriginal } from '../../archive/arrivals/copies.ts';
import { storeArrivals } from '../../archive/arrivals/store.ts';
import { hasChat } from '../../archive/chats/rows.ts';
import { isOutgrown, markOutgrown, shedStandIns } from '../../archive/chats/stand-ins.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { isErasedForGood, markThinned } from '../../archive/tombstones/tombstones.ts';
import { AMONG, idList } from '../../platform/database/database.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { nextPosition } from '../../text/messages/arrival.ts';
import type { Arrival, ChatFacts } from '../../text/messages/arrival.ts';

/** SQL: whether the chat with this id has all been read, or has been deleted for good. */
export const isSettled = (id: string) => `(
  EXISTS (SELECT 1 FROM tombstones WHERE kind = 'chat' AND tombstones.id = ${id}) OR
  EXISTS (SELECT 1 FROM thinned_chats WHERE thinned_chats.id = ${id} AND ${id} NOT IN (SELECT id FROM chats)) OR
  EXISTS (SELECT 1 FROM chats WHERE chats.id = ${id} AND NOT prompts_only AND NOT EXISTS (
    SELECT 1 FROM sources AS own WHERE own.agent = chats.source AND own.session_id = chats.session_id AND own.due_at = 0)))`;

function canInherit(db: ReadDb, { chatId, messages }: Inheritance): boolean {
  // A copy that was made of rescued prompts has no transcript to wait for.
  const rescued =
    'EXISTS (SELECT 1 FROM chats WHERE id = :chatId AND prompts_only AND message_count <= :messages)';
  return (
    db.value(`SELECT ${isSettled(':chatId')} OR ${rescued}`, { chatId, messages: messages ?? null }) === 1
  );
}

/** The arrival as it is to be stored, and the chat that it has still to inherit from. */
export function inherit(
  db: WriteDb,
  arrival: Arrival,
  inheritance: Inheritance,
): { arrival: Arrival; awaits: string | null } {
  const copy = { id: arrival.chat.id, messages: arrival.messages };
  if (outlivesOriginal(db, copy, inheritance.chatId)) return { arrival, awaits: null };
  if (canInherit(db, inheritance)) return { arrival: withInherited(db, arrival, inheritance), awaits: null };
  // Another device may have had the original, and then its messages are on their way.
  const messages = isOutgrown(db, arrival.chat.id)
    ? arrival.messages.filter((message) => !isStandIn(message))
    : arrival.messages;
  return { arrival: { ...arrival, messages }, awaits: inheritance.chatId };
}

/** Puts the messages of the chat that it inherits from into an arrival, in place of its stand-ins. */
function withInherited(db: WriteDb, arrival: Arrival, { chatId, until, messages }: Inheritance): Arrival {
  const own = arrival.messages.filter((message) => !isStandIn(message));
  const originals = messagesOf(db, chatId);
  const matches = matchInOrder(arrival.messages.filter(isStandIn), originals);

  // Deleting a stand-in deleted the message, wherever else it is.
  const deleted = matches.filter(({ standIn }) => isErasedForGood(db, { kind: 'message', id: standIn.id }));
  if (deleted.length > 0) erase(db, { messages: deleted.map(({ original }) => original.id) });

  // A chat that continues this one may have inherited its stand-ins.
  const heirs = otherHolders(db, arrival);
  const affected = [arrival.chat, ...heirs];
  for (const { id } of own.length < arrival.messages.length ? affected : []) {
    markOutgrown(db, id);
    shedStandIns(db, id);
  }
  const end = nextPosition(0, until + 1) - 1;
  const isIntact = originals.filter(({ position }) => position <= end).length === messages;
  const holdsErased = !isIntact && mayHaveLost(db, chatId);
  if (holdsErased) for (const { id } of affected) markThinned(db, id);
  // A copy with nothing of its own adds nothing.
  if (own.length === 0 && !hasChat(db, arrival.chat.id)) return { ...arrival, messages: [] };

  const last = Math.max(end, matches.at(-1)?.original.position ?? 0);
  const inherited = originals.filter(({ position }) => position <= last);
  // Clocks may disagree, and what is inherited at the start still comes first.
  const [first] = own;
  const lead = first && first.at >= until ? (inherited.at(-1)?.position ?? 0) + 1 - first.position : 0;
  if (lead > 0) for (const message of inherited) message.position -= lead;
  for (const heir of heirs)
    if (hasChat(db, heir.id)) storeArrivals(db, [{ chat: heir, messages: inherited }]);
  // A copy is named after its original.
  const chat = holdsErased ? { ...arrival.chat, agentTitle: undefined } : arrival.chat;
  return { chat, messages: [...inherited, ...own] };
}

/** A message that was erased before its chat came here has left a tombstone that names no chat. */
function mayHaveLost(db: ReadDb, id: string): boolean {
  const lostElsewhere = `SELECT 1 FROM tombstones WHERE kind = 'message' AND revision NOT NULL AND NOT EXISTS (
    SELECT 1 FROM chats JOIN sources ON (agent, sources.session_id) = (source, chats.session_id) WHERE chats.id = ?)`;
  return (
    hasErasures(db, id) || isErasedForGood(db, { kind: 'chat', id }) || db.value(lostElsewhere, id) === 1
  );
}

/** The other chats that hold an arrival's stand-ins. */
function otherHolders(db: ReadDb, { chat, messages }: Arrival): ChatFacts[] {
  return db.all<ChatFacts>(
    `SELECT DISTINCT chats.id, source, session_id AS sessionId
     FROM messages JOIN entries ON message = messages.key JOIN chats ON chats.key = chat
     WHERE messages.id ${AMONG} AND chats.id != ?`,
    idList(messages.filter(isStandIn)),
    chat.id,
  );
}
