import type { Inheritance } from '../agents/reading/transcript.ts';
import { nextPosition, STAND_IN } from '../chats/arrival.ts';
import type { Arrival, CleanMessage } from '../chats/arrival.ts';
import { dropStandIns, refreshChat } from '../chats/store.ts';
import { erase } from '../erasure/erase.ts';
import { hasTombstone } from '../erasure/tombstones.ts';
import { messageTerms } from '../search/terms.ts';
import type { ReadDb, WriteDb } from '../workspace/database.ts';
import { nextRevision } from '../workspace/revisions.ts';

/** SQL: whether the chat with this id has all been read, or has been deleted for good. */
export const isSettled = (id: string) => `(
  EXISTS (SELECT 1 FROM tombstones WHERE kind = 'chat' AND tombstones.id = ${id}) OR
  EXISTS (SELECT 1 FROM chats WHERE chats.id = ${id} AND NOT prompts_only AND NOT EXISTS (
    SELECT 1 FROM sources AS own WHERE own.agent = chats.source AND own.session_id = chats.session_id AND own.due_at = 0)))`;

export function canInherit(db: ReadDb, { chatId }: Inheritance): boolean {
  return db.value(`SELECT ${isSettled(':chatId')}`, { chatId }) === 1;
}

/** Puts the messages of the chat that it inherits from into an arrival, in place of its stand-ins. */
export function withInherited(db: WriteDb, arrival: Arrival, { chatId, until }: Inheritance): Arrival {
  const isStandIn = ({ id }: CleanMessage) => id.startsWith(STAND_IN);
  const own = arrival.messages.filter((message) => !isStandIn(message));
  const originals = messagesOf(db, chatId);
  const matches = matchInOrder(arrival.messages.filter(isStandIn), originals);

  // Deleting a stand-in deleted the message, wherever else it is.
  const deleted = matches.filter(({ standIn }) => hasTombstone(db, { kind: 'message', id: standIn.id }));
  if (deleted.length > 0) erase(db, { messages: deleted.map(({ original }) => original.id) });

  const key = db.value<number>('SELECT key FROM chats WHERE id = ?', arrival.chat.id);
  if (key !== undefined && dropStandIns(db, key) > 0) {
    refreshChat(db, key, nextRevision(db));
    if (own.length === 0) db.run('DELETE FROM chats WHERE key = ? AND message_count = 0', key);
  }
  // A copy with nothing of its own adds nothing.
  if (own.length === 0 && !db.value('SELECT 1 FROM chats WHERE id = ?', arrival.chat.id))
    return { ...arrival, messages: [] };

  const last = Math.max(nextPosition(0, until + 1) - 1, matches.at(-1)?.original.position ?? 0);
  const inherited = originals
    .filter(({ position }) => position <= last)
    .map((message) => ({ ...message, terms: messageTerms(message) }));
  // Clocks may disagree, and what is inherited at the start still comes first.
  const [first] = own;
  const lead = first && first.at >= until ? (inherited.at(-1)?.position ?? 0) + 1 - first.position : 0;
  if (lead > 0) for (const message of inherited) message.position -= lead;
  return { ...arrival, messages: [...inherited, ...own] };
}

type Original = Omit<CleanMessage, 'terms'>;

function messagesOf(db: ReadDb, chatId: string): Original[] {
  const rows = db.all<Omit<Original, 'steps'> & { steps: string | null }>(
    `SELECT messages.id, position, role, at, text, steps
     FROM chats JOIN entries ON chat = chats.key JOIN messages ON messages.key = message
     WHERE chats.id = ? AND NOT undone ORDER BY position`,
    chatId,
  );
  return rows.map(({ steps, ...row }) => ({
    ...row,
    steps: steps === null ? undefined : (JSON.parse(steps) as Original['steps']),
  }));
}

function matchInOrder(standIns: CleanMessage[], originals: Original[]) {
  const wording = ({ role, text }: Original) => `${role} ${text.trim()}`;
  const candidates = Map.groupBy(originals, wording);
  let after = 0;
  return standIns.flatMap((standIn) => {
    const original = candidates.get(wording(standIn))?.find(({ position }) => position > after);
    after = original?.position ?? after;
    return original ? [{ standIn, original }] : [];
  });
}
