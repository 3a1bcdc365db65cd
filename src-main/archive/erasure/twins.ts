import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import {
  describeRescued,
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
