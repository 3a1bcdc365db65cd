import { AMONG, idList } from '../../platform/database/database.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { FORGOTTEN } from '../../text/cleaning/fingerprints.ts';
import type { Arrival, ChatFacts, RawMessage } from '../../text/messages/arrival.ts';
import { goesWith } from '../../text/messages/titles.ts';
import { hasChat } from '../chats/rows.ts';
import { rulesFor } from '../chats/secrets.ts';
import { withoutErasedWork } from '../tombstones/erased-work.ts';
import { originalsAmong } from '../tombstones/originals.ts';
import { twinsAmong } from '../tombstones/prompt-twins.ts';
import {
  addTombstones,
  isDeletionPending,
  isErased,
  isThinned,
  markThinned,
} from '../tombstones/tombstones.ts';
import { restOfErasedRuns } from '../tombstones/tool-runs.ts';
import { judgeInheritance } from './heirs.ts';

interface Admitted extends Arrival {
  /** Earlier messages of its session were turned away, and would be let in now. */
  isOwedMore: boolean;
}

/** What may be stored of an arrival: nothing that was erased, and no title that has to go with that. */
export function admit(db: WriteDb, arrival: Arrival): Admitted | undefined {
  const { chat } = arrival;
  if (!db.value('SELECT 1 FROM tombstones')) return { ...arrival, isOwedMore: false };
  if (isErased(db, 'chat', chat.id)) return holdBack(db, arrival);
  // Erasures of the first release do not describe their prompts, which the log has under other ids.
  if (chat.promptsOnly && isThinned(db, chat.id) && !hasChat(db, chat.id)) return undefined;

  const erased = erasedAmong(db, chat, arrival.messages);
  const { refused, isOwedMore } = judgeInheritance(db, arrival);
  if (erased.size + refused.size > 0) holdBack(db, arrival);
  if (erased.size > 0) noteLoss(db, arrival, erased);
  return {
    chat: chat.agentTitle === undefined || acceptsTitle(db, chat) ? chat : { ...chat, agentTitle: undefined },
    messages: arrival.messages
      .filter(({ id }) => !erased.has(id) && !refused.has(id))
      .map(withoutErasedWork(db)),
    isOwedMore,
  };
}

/** The ids of those of a chat's messages that were erased, under these ids, as their twins or with their run. */
export function erasedAmong(
  db: WriteDb,
  chat: Pick<ChatFacts, 'id' | 'parentId'>,
  messages: readonly RawMessage[],
): Set<string> {
  const chats = chat.parentId ? [chat.id, chat.parentId] : [chat.id];
  const prompts = messages.flatMap(({ id, role, at, text }) =>
    role === 'user' ? { id, at, text, chats } : [],
  );
  addTombstones(db, [
    ...twinsAmong(db, prompts),
    ...originalsAmong(db, chat.id, messages),
    ...restOfErasedRuns(db, messages),
  ]);
  return new Set(
    db.column(`SELECT id FROM tombstones WHERE kind = 'message' AND id ${AMONG}`, idList(messages)),
  );
}

function holdBack(db: WriteDb, arrival: Arrival): undefined {
  if (!isDeletionPending(db)) return;
  const messages = arrival.messages.map((message) =>
    message.removedValues
      ? { ...message, removedValues: undefined, removedRules: rulesFor(db, [message]) }
      : message,
  );
  db.run('INSERT INTO held_back (arrival) VALUES (?)', JSON.stringify({ ...arrival, messages }));
}

function noteLoss(db: WriteDb, { chat, messages }: Arrival, erased: Set<string>): void {
  markThinned(db, chat.id);
  if (hasChat(db, chat.id)) return;
  // A fork or a copy, whose title may have been made from what it lacks.
  const lost = messages.filter(({ id }) => erased.has(id));
  const opening = messages.find(({ role }) => role === 'user');
  const title = { text: chat.agentTitle ?? '', origin: chat.titleOrigin ?? null };
  if (goesWith(title, lost, opening !== undefined && erased.has(opening.id)))
    addTombstones(db, [{ kind: 'title', id: chat.id }]);
}

/**
 * The agent still knows what was erased, so the titles that it makes up afterwards are refused unseen. It names a
 * fork after its parent or its first prompt, and records that as if the person had typed it.
 */
function acceptsTitle(db: ReadDb, { id, titleOrigin }: ChatFacts): boolean {
  if (isErased(db, 'title', id)) return false;
  if (!isThinned(db, id) || !hasChat(db, id)) return true;
  return titleOrigin === 'user' && !db.value('SELECT parent_id FROM chats WHERE id = ?', id);
}

/** Whether the agent's own file may hold text that the user has erased from this chat, or removed everywhere. */
export function hasErasures(db: ReadDb, chatId: string): boolean {
  const changedByRule = `SELECT 1 FROM chats JOIN entries ON chat = chats.key JOIN messages ON messages.key = message
    WHERE chats.id = ? AND instr(secrets, ?)`;
  return (
    isThinned(db, chatId) ||
    isErased(db, 'title', chatId) ||
    db.value(changedByRule, chatId, FORGOTTEN) !== undefined
  );
}
