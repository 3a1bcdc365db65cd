import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { FORGOTTEN } from '../../text/cleaning/fingerprints.ts';
import type { Arrival } from '../../text/messages/arrival.ts';
import { hasChat } from '../chats/rows.ts';
import { hasTombstone, isErased, writePendingTombstones, writeTombstones } from '../tombstones/tombstones.ts';
import { echoes, searchableText } from './titles.ts';

/** Arrivals that met a deletion which may yet be undone. Their sources will not offer them again. */
export const heldBack = new WeakMap<WriteDb, Arrival[]>();

/** What may be stored of an arrival: nothing that was erased, and no title that may have been made from it. */
export function admit(db: WriteDb, arrival: Arrival): Arrival | undefined {
  const { chat } = arrival;
  if (isErased(db, 'chat', chat.id)) {
    heldBack.get(db)?.push(arrival);
    return undefined;
  }
  // The prompt log has the prompts of an emptied chat under other ids.
  if (chat.promptsOnly && isThinned(db, chat.id) && !hasChat(db, chat.id)) return undefined;
  const erased = new Set(erasedAmong(db, arrival));
  if (erased.size > 0) noteLoss(db, arrival, erased);
  const messages = erased.size > 0 ? arrival.messages.filter(({ id }) => !erased.has(id)) : arrival.messages;
  const keepsTitle = chat.agentTitle === undefined || acceptsTitle(db, chat.id);
  return { chat: keepsTitle ? chat : { ...chat, agentTitle: undefined }, messages };
}

function erasedAmong(db: ReadDb, { messages }: Arrival): string[] {
  if (!db.value('SELECT EXISTS (SELECT 1 FROM tombstones) OR EXISTS (SELECT 1 FROM pending_tombstones)'))
    return [];
  return messages.map(({ id }) => id).filter((id) => isErased(db, 'message', id));
}

function noteLoss(db: WriteDb, arrival: Arrival, erased: Set<string>): void {
  const { chat, messages } = arrival;
  heldBack.get(db)?.push(arrival);
  markThinned(db, chat.id);
  if (hasChat(db, chat.id)) return;

  // A fork or a copy, whose title may have been made from what it lacks.
  const lost = messages.filter(({ id }) => erased.has(id));
  const opening = messages.find(({ role }) => role === 'user');
  if (
    !lost.some((message) => message === opening) &&
    !echoes(chat.agentTitle ?? '', lost.map(searchableText))
  )
    return;
  const title = { kind: 'title', id: chat.id } as const;
  if (lost.some(({ id }) => hasTombstone(db, { kind: 'message', id }))) writeTombstones(db, [title]);
  else writePendingTombstones(db, [title]);
}

/** The agent still knows what was erased, so the titles that it writes afterwards are refused unseen. */
function acceptsTitle(db: ReadDb, chatId: string): boolean {
  return !isErased(db, 'title', chatId) && !(isThinned(db, chatId) && hasChat(db, chatId));
}

function isThinned(db: ReadDb, chatId: string): boolean {
  return db.value('SELECT 1 FROM thinned_chats WHERE id = ?', chatId) !== undefined;
}

export function markThinned(db: WriteDb, chatId: string): void {
  db.run('INSERT OR IGNORE INTO thinned_chats VALUES (?)', chatId);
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
