import type { Erased } from '#shared/api/erasure.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { goesWith } from '../../text/messages/titles.ts';
import type { Title } from '../../text/messages/titles.ts';
import { firstPrompt, keyList, storedMessages } from '../chats/messages.ts';
import type { StoredMessage } from '../chats/messages.ts';
import { isErased } from '../tombstones/tombstones.ts';
import type { Tombstone, TombstoneKind } from '../tombstones/tombstones.ts';
import { withWholeRuns } from '../tombstones/tool-runs.ts';
import { originalTombstones, promptTombstones } from './twins.ts';

/** What to erase, by id. */
export interface Targets {
  messages?: readonly string[];
  chats?: readonly string[];
  notes?: readonly string[];
  /** Chats that lose messages, and whose titles the user wants gone with them. */
  titles?: readonly string[];
  /** Tombstones that describe prompts erased elsewhere. */
  prompts?: readonly string[];
  /** Likewise, the originals of erased stand-ins. */
  originals?: readonly string[];
}

interface ChatRow {
  key: number;
  id: string;
  parentId: string | null;
  agentTitle: string | null;
  titleOrigin: Title['origin'];
  chosenTitle: string | null;
  messageCount: number;
}

/** A chat that loses messages without being deleted itself. */
interface ThinnedChat extends ChatRow {
  losesAgentTitle: boolean;
  losesChosenTitle: boolean;
  /** It loses them all, and so goes too. */
  isEmptied: boolean;
}

/** All that goes with the targets. */
export interface Plan {
  messages: { key: number }[];
  chats: ChatRow[];
  notes: string[];
  thinned: ThinnedChat[];
  tombstones: Tombstone[];
  /** How many of the messages go only because they drew on the others. */
  answers: number;
  /** How many go only because they are further lines of a run of tools. */
  toolLines: number;
}

const CHAT_ROWS = `SELECT key, id, parent_id AS parentId, agent_title AS agentTitle, title_origin AS titleOrigin,
  chosen_title AS chosenTitle, message_count AS messageCount FROM chats`;

export function planErasure(db: ReadDb, targets: Targets): Plan {
  const { messages = [], chats = [], notes = [], titles = [], prompts = [], originals = [] } = targets;
  const named = (kind: TombstoneKind, all: readonly string[]) => all.map((id) => ({ kind, id }));
  const chatRows = db.all<ChatRow>(`${CHAT_ROWS} WHERE id ${AMONG}`, JSON.stringify(chats));
  const unheld = heldOnlyBy(db, chatRows);

  const twins = [
    ...promptTombstones(db, messages, named('prompt', prompts)),
    ...originalTombstones(db, messages, named('original', originals)),
  ];
  const meant = new Set([...messages, ...twins.flatMap(({ kind, id }) => (kind === 'message' ? id : []))]);
  const direct = new Set(withWholeRuns(db, [...meant]));
  const sources = [...direct, ...unheld.map(({ id }) => id), ...notes];
  const answers = answersFrom(db, sources).filter((id) => !direct.has(id));
  const ids = [...direct, ...answers];
  const erased = storedMessages(db, `WHERE id ${AMONG}`, JSON.stringify(ids));
  const thinned = thinnedChats(db, erased, new Set(chats), new Set(titles));

  return {
    messages: [...new Set([...erased, ...unheld].map(({ key }) => key))].map((key) => ({ key })),
    chats: chatRows,
    notes: [...notes],
    thinned,
    answers: answers.filter((id) => !isErased(db, 'message', id)).length,
    toolLines: erased.filter(({ id }) => direct.has(id) && !meant.has(id)).length,
    tombstones: [
      ...named('message', ids),
      ...named('chat', chats),
      ...named('note', notes),
      ...named(
        'title',
        thinned.flatMap(({ id, losesAgentTitle }) => (losesAgentTitle ? id : [])),
      ),
      ...twins,
    ],
  };
}

export function tally({ messages, chats, notes, thinned }: Plan): Erased {
  const emptied = thinned.filter(({ isEmptied }) => isEmptied);
  return { messages: messages.length, chats: chats.length + emptied.length, notes: notes.length };
}

function heldOnlyBy(db: ReadDb, chats: ChatRow[]): { key: number; id: string }[] {
  return db.all(
    `SELECT DISTINCT key, id FROM entries AS own JOIN messages ON key = own.message WHERE own.chat ${AMONG}
    AND NOT EXISTS (SELECT 1 FROM entries WHERE message = own.message AND +chat NOT ${AMONG})`,
    keyList(chats),
    keyList(chats),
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

function thinnedChats(
  db: ReadDb,
  messages: StoredMessage[],
  leaving: Set<string>,
  untitled: Set<string>,
): ThinnedChat[] {
  const byKey = new Map(messages.map((message) => [message.key, message]));
  const entries = Map.groupBy(
    db.all<{ chat: number; message: number }>(
      `SELECT chat, message FROM entries WHERE message ${AMONG}`,
      keyList(messages),
    ),
    ({ chat }) => chat,
  );
  return db
    .all<ChatRow>(`${CHAT_ROWS} WHERE key ${AMONG}`, JSON.stringify([...entries.keys()]))
    .filter(({ id }) => !leaving.has(id))
    .map((chat) => {
      const lost = (entries.get(chat.key) ?? []).flatMap(({ message }) => byKey.get(message) ?? []);
      const losesOpening = byKey.has(firstPrompt(db, chat.key) ?? 0);
      const loses = (text: string | null, origin: Title['origin']) =>
        text !== null && (untitled.has(chat.id) || goesWith({ text, origin }, lost, losesOpening));
      return {
        ...chat,
        losesAgentTitle: loses(chat.agentTitle, chat.titleOrigin),
        losesChosenTitle: loses(chat.chosenTitle, 'user'),
        isEmptied: lost.length === chat.messageCount,
      };
    });
}
