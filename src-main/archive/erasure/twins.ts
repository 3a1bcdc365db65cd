import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { STAND_IN } from '../../text/messages/arrival.ts';
import { PASTED, pasteOf } from '../../text/messages/pasted-ids.ts';
import { messagesOfChat, storedMessage } from '../chats/messages.ts';
import { chatKey } from '../chats/rows.ts';
import { chatOfOriginalTombstone, originalsAmong, originalTombstone } from '../tombstones/originals.ts';
import type { Said } from '../tombstones/originals.ts';
import {
  describeRescued,
  isRescued,
  LONGEST_WAIT_MS,
  promptTombstone,
  timeOfPromptTombstone,
  twinsAmong,
} from '../tombstones/prompt-twins.ts';
import type { HeldPrompt } from '../tombstones/prompt-twins.ts';
import type { Tombstone } from '../tombstones/tombstones.ts';

/** The tombstones that describe the prompts among these messages, and those of the twins that are stored here. */
export function promptTombstones(db: ReadDb, messages: readonly string[], told: Tombstone[]): Tombstone[] {
  const erased = storedPrompts(db, `messages.id ${AMONG}`, JSON.stringify(messages));
  const known = new Set(erased.map(({ id }) => id));
  const described = [
    ...told,
    ...erased.map(promptTombstone),
    ...messages.flatMap((id) => (known.has(id) ? [] : describeRescued(id))),
  ];
  if (described.length === 0) return [];
  const times = described.map(timeOfPromptTombstone).sort((a, b) => a - b);
  const during = { from: (times[0] ?? 0) - LONGEST_WAIT_MS, to: (times.at(-1) ?? 0) + LONGEST_WAIT_MS };
  const near = storedPrompts(
    db,
    'updated_at >= :from AND started_at <= :to AND at BETWEEN :from AND :to',
    during,
  );
  return [...described, ...twinsAmong(db, near, described)];
}

/** Likewise for the stand-ins and pasted turns among them, and their originals. */
export function originalTombstones(db: ReadDb, messages: readonly string[], told: Tombstone[]): Tombstone[] {
  const standIns = db.all<Said & { original: string }>(
    `SELECT messages.id, role, text, parent_id AS original FROM messages
    JOIN entries ON message = messages.key JOIN chats ON chats.key = chat WHERE messages.id ${AMONG} AND parent_id NOT NULL
    AND parent_id NOT IN (SELECT id FROM chats JOIN entries ON chat = chats.key WHERE message = messages.key)`,
    JSON.stringify(messages.filter((id) => id.startsWith(STAND_IN) && !isRescued(id) && !pasteOf(id))),
  );
  const pasted = messages.flatMap((id) => {
    const original = pasteOf(id)?.original;
    const message = original && storedMessage(db, id);
    return message ? { ...message, original } : [];
  });
  const copied = [...standIns, ...pasted];
  const described = [...told, ...copied.map((each) => originalTombstone(each, each.original))];
  const found = [...new Set(described.map(chatOfOriginalTombstone))].flatMap((chat) => {
    const key = chatKey(db, chat);
    return key === undefined ? [] : originalsAmong(db, chat, messagesOfChat(db, key).toArray(), described);
  });
  return [...described, ...found, ...copied.flatMap((each) => inOtherCopies(db, each))];
}

/** Each copy of a chat has stand-ins of its own. Of words that one has twice, nobody can tell which was meant. */
function inOtherCopies(db: ReadDb, { original, role, text }: Said & { original: string }): Tombstone[] {
  const pasted = `${PASTED}${original}:*`;
  return db.all<Tombstone>(
    `WITH copied AS (
      SELECT chat, message FROM chats JOIN entries ON chat = chats.key JOIN messages ON messages.key = message
      WHERE parent_id = :original AND messages.id GLOB '${STAND_IN}*'
      UNION SELECT chat, message FROM messages JOIN entries ON message = key WHERE id GLOB :pasted OR id GLOB :standIn)
    SELECT 'message' AS kind, id FROM copied JOIN messages ON key = message
    WHERE role = :role AND text = :text GROUP BY chat HAVING count(*) = 1`,
    { original, role, text, pasted, standIn: STAND_IN + pasted },
  );
}

function storedPrompts(db: ReadDb, condition: string, ...values: unknown[]): HeldPrompt[] {
  return db
    .all<Omit<HeldPrompt, 'chats'> & { chats: string }>(
      `SELECT messages.id, at, text, group_concat(concat_ws(',', chats.id, parent_id)) AS chats
      FROM chats JOIN entries ON chat = chats.key JOIN messages ON messages.key = message
      WHERE role = 'user' AND source != 'assistant' AND ${condition} GROUP BY messages.key`,
      ...values,
    )
    .map((row) => ({ ...row, chats: row.chats.split(',') }));
}
