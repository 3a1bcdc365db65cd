import type { Erased } from '#shared/api/erasure.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { isErased } from '../tombstones/tombstones.ts';
import type { Tombstone, TombstoneKind } from '../tombstones/tombstones.ts';
import { messagesByKey } from './stored-messages.ts';
import type { StoredMessage } from './stored-messages.ts';
import { echoes, quotes, searchableText } from './titles.ts';

/** What to erase, by id. */
export interface Targets {
  messages?: readonly string[];
  chats?: readonly string[];
  notes?: readonly string[];
}

interface ChatRow {
  key: number;
  id: string;
  agentTitle: string | null;
  chosenTitle: string | null;
}

/** A chat that stays, with fewer messages. */
interface ThinnedChat extends ChatRow {
  losesAgentTitle: boolean;
  losesChosenTitle: boolean;
}

/** All that goes with the targets. */
export interface Plan {
  messages: StoredMessage[];
  chats: ChatRow[];
  notes: string[];
  thinned: ThinnedChat[];
  tombstones: Tombstone[];
  /** How many of the messages go only because they drew on the others. */
  answers: number;
}

const CHAT_ROWS = 'SELECT key, id, agent_title AS agentTitle, chosen_title AS chosenTitle FROM chats';

/**
 * A device that deleted a chat `elsewhere` has named the messages that go with it. The rest leave with no tombstone,
 * as they may belong to a fork that has yet to arrive.
 */
export function planErasure(db: ReadDb, targets: Targets, decided: 'here' | 'elsewhere' = 'here'): Plan {
  const { messages = [], chats = [], notes = [] } = targets;
  const chatRows = db.all<ChatRow>(`${CHAT_ROWS} WHERE id ${AMONG}`, JSON.stringify(chats));
  const chatKeys = chatRows.map((chat) => chat.key);
  const unheld = heldOnlyBy(db, chatKeys);
  const direct = new Set([...messages, ...(decided === 'here' ? unheld : [])]);
  const answers = answersFrom(db, [...direct, ...notes]).filter((id) => !direct.has(id));
  const ids = [...direct, ...answers];
  const leaving = JSON.stringify([...ids, ...unheld]);
  const stored = messagesByKey(db, db.column(`SELECT key FROM messages WHERE id ${AMONG}`, leaving));
  const thinned = thinnedChats(db, stored, new Set(chatKeys));
  const named = (kind: TombstoneKind, all: readonly string[]) => all.map((id) => ({ kind, id }));
  return {
    messages: stored,
    chats: chatRows,
    notes: [...notes],
    thinned,
    answers: answers.filter((id) => !isErased(db, 'message', id)).length,
    tombstones: [
      ...named('message', ids),
      ...named('chat', chats),
      ...named('note', notes),
      ...named(
        'title',
        thinned.filter((chat) => chat.losesAgentTitle).map((chat) => chat.id),
      ),
    ],
  };
}

export function tally({ messages, chats, notes }: Plan): Erased {
  return { messages: messages.length, chats: chats.length, notes: notes.length };
}

function heldOnlyBy(db: ReadDb, chatKeys: number[]): string[] {
  const keys = JSON.stringify(chatKeys);
  return db.column<string>(
    `SELECT DISTINCT id FROM entries AS own JOIN messages ON key = own.message WHERE own.chat ${AMONG}
       AND NOT EXISTS (SELECT 1 FROM entries WHERE message = own.message AND +chat NOT ${AMONG})`,
    keys,
    keys,
  );
}

/** An answer may itself be the source of a later one. */
function answersFrom(db: ReadDb, sources: string[]): string[] {
  return db.column<string>(
    `WITH RECURSIVE drawn (id) AS (
       SELECT answer FROM answer_sources WHERE source ${AMONG}
       UNION SELECT answer FROM answer_sources JOIN drawn ON source = id
     ) SELECT id FROM drawn`,
    JSON.stringify(sources),
  );
}

function thinnedChats(db: ReadDb, messages: StoredMessage[], leaving: Set<number>): ThinnedChat[] {
  const byKey = new Map(messages.map((message) => [message.key, message]));
  const entries = db.all<{ chat: number; message: number }>(
    `SELECT chat, message FROM entries WHERE message ${AMONG}`,
    JSON.stringify([...byKey.keys()]),
  );
  const staying = Map.groupBy(
    entries.filter(({ chat }) => !leaving.has(chat)),
    ({ chat }) => chat,
  );
  return db
    .all<ChatRow>(`${CHAT_ROWS} WHERE key ${AMONG}`, JSON.stringify([...staying.keys()]))
    .map((chat) => {
      const lost = (staying.get(chat.key) ?? []).flatMap(({ message }) => byKey.get(message) ?? []);
      const texts = lost.map(searchableText);
      const opening = firstPrompt(db, chat.key);
      return {
        ...chat,
        losesAgentTitle: lost.some(({ key }) => key === opening) || echoes(chat.agentTitle ?? '', texts),
        losesChosenTitle: quotes(chat.chosenTitle ?? '', texts),
      };
    });
}

function firstPrompt(db: ReadDb, chat: number): number | undefined {
  return db.value<number>(
    "SELECT key FROM entries JOIN messages ON key = message WHERE chat = ? AND role = 'user' ORDER BY position LIMIT 1",
    chat,
  );
}
