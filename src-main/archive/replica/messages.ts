import type { Role } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { parseSteps } from '../chats/rows.ts';
import type { MessageRecord } from './records.ts';
import { compare } from './stamped.ts';

export type Content = Omit<MessageRecord, keyof Place>;
export type Place = Pick<MessageRecord, 'position' | 'undone' | 'placeVersion'>;

interface ContentRow {
  id: string;
  role: Role;
  at: number;
  text: string;
  steps: string | null;
  secrets: string | null;
  version: number | null;
}

interface PlaceRow {
  position: number;
  undone: number;
  placeVersion: number | null;
}

const CONTENT = `id, role, at, text, steps, secrets,
  (SELECT version FROM message_versions WHERE message = messages.key) AS version`;
const PLACE = `position, undone,
  (SELECT version FROM entry_versions AS v WHERE (v.chat, v.message) = (entries.chat, entries.message)) AS placeVersion`;

function toContent({ id, role, at, text, secrets, version, ...row }: ContentRow): Content {
  const steps = parseSteps(row.steps);
  return {
    id,
    role,
    at,
    text,
    steps,
    secrets: secrets === null ? undefined : (JSON.parse(secrets) as string[]),
    version: version ?? undefined,
  };
}

function toPlace({ position, undone, placeVersion }: PlaceRow): Place {
  return { position, undone: undone === 1 || undefined, placeVersion: placeVersion ?? undefined };
}

/** A page of a chat's messages, after the entry `[position, key]` and up to the position `last`. */
export function readMessages(db: ReadDb, chat: number, after: [number, number], last: number, limit: number) {
  const rows = db.all<ContentRow & PlaceRow & { key: number }>(
    `SELECT key, ${CONTENT}, ${PLACE} FROM entries JOIN messages ON key = message
     WHERE chat = ? AND (position, message) > (?, ?) AND position <= ? ORDER BY position, message LIMIT ?`,
    chat,
    ...after,
    last,
    limit,
  );
  return rows.map((row) => ({ key: row.key, message: Object.assign(toContent(row), toPlace(row)) }));
}

export function storedMessage(db: ReadDb, chat: number, id: string) {
  const row = db.get<ContentRow & { key: number }>(`SELECT key, ${CONTENT} FROM messages WHERE id = ?`, id);
  if (!row) return undefined;
  const place = db.get<PlaceRow>(
    `SELECT ${PLACE} FROM entries WHERE message = ? AND chat = ?`,
    row.key,
    chat,
  );
  return { content: toContent(row), place: place && toPlace(place) };
}

export function wording({ text, steps }: Pick<Content, 'text' | 'steps'>): string {
  return steps ? JSON.stringify([text, steps]) : text;
}

/** Every device picks the same one: the tool line that has grown furthest, then the latest, then the cleanest. */
export function laterContent(a: Content, b: Content): Content {
  const rank = (it: Content) => [
    it.steps?.length ?? 0,
    it.version ?? 0,
    it.secrets?.length ?? 0,
    wording(it),
    -it.at,
    it.role,
  ];
  return compare(rank(a), rank(b)) >= 0 ? a : b;
}

export function laterPlace(a: Place, b: Place): Place {
  const rank = (it: Place) => [it.placeVersion ?? 0, it.undone ? 1 : 0, it.position];
  return compare(rank(a), rank(b)) >= 0 ? a : b;
}

/** Such a tool line holds all that it held before. */
export function hasOnlyGrown({ steps: before }: Content, { steps: after = [] }: Content): boolean {
  return (
    !!before &&
    before.length < after.length &&
    before.every(({ detail }, index) => detail === after[index]?.detail)
  );
}
