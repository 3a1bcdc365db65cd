import { z } from 'zod';
import { SHORTEST_FORGOTTEN } from '#shared/erasure.ts';
import { AfterwordError } from '#shared/errors.ts';
import { SOURCES } from '#shared/model.ts';

/** Goes up with any change that an older release would refuse. Files that hold records state it. */
export const RECORD_FORMAT = 1;

const Text = z.string();
const Flag = z.literal([0, 1]);
const Source = z.enum(SOURCES);
/** Unix milliseconds, within what a `Date` can hold. */
const Time = z.int().min(-8.64e15).max(8.64e15);
const Version = z.int().positive().optional();
/** Left out until something makes a chat or note private beyond its own project. */
const KeptFor = Text.optional();

/** Columns that merge one by one, with the stamps of those that were edited. */
function stamped<Fields extends z.ZodRawShape>(shape: Fields) {
  const fields = z.strictObject(shape);
  return { id: Text, fields, stamps: z.partialRecord(fields.keyof(), z.tuple([z.int(), Text])) };
}

const Tombstone = z.strictObject({
  type: z.literal('tombstone'),
  kind: z.enum(['message', 'chat', 'title', 'note']),
  id: Text,
});

const Hex256 = z.string().regex(/^[0-9a-f]{64}$/);

/** A remove-everywhere rule, under its digest. */
const Rule = z.strictObject({
  type: z.literal('rule'),
  id: Hex256,
  key: Hex256,
  length: z.int().min(SHORTEST_FORGOTTEN),
  anchor: z.int().min(0).max(0xffff),
  fingerprint: z.uint32(),
});

/** Tables that need nothing but `id`, `stamps`, `revision` and these columns. An entry here makes one travel. */
export const ROW_TABLES = {
  outgrown_chats: {},
  projects: { name: Text, private: Flag, removed: Flag },
  recall_marks: { withheld: Flag },
  devices: {
    name: Text,
    recipient: Text,
    membership: Text.nullable(),
    confirmed: Text,
    unreadable: Text,
    seen_at: Time,
  },
} satisfies Record<string, z.ZodRawShape>;

type RowTable = keyof typeof ROW_TABLES;

const rowOf = (table: RowTable) => z.strictObject({ type: z.literal(table), ...stamped(ROW_TABLES[table]) });

const Note = z.strictObject({
  type: z.literal('note'),
  source: Source,
  kind: z.enum(['file', 'remembered']),
  name: Text,
  text: Text,
  updatedAt: Time,
  ...stamped({ device_id: Text, folder: Text.nullable(), project_id: Text.nullable(), kept_for: KeptFor }),
});

const Message = z.strictObject({
  id: Text,
  role: z.enum(['user', 'assistant', 'tools']),
  at: Time,
  text: Text,
  steps: z
    .array(z.strictObject({ kind: z.enum(['command', 'edit', 'read', 'other']), detail: Text }))
    .optional(),
  secrets: z.array(Text).optional(),
  /** Of the fields above, which are the same in every chat that holds the message. */
  version: Version,
  /** What an answer of the assistant drew on, in the order that it cites them. It never changes. */
  sources: z.array(Text).optional(),
  position: z.int(),
  undone: z.literal(true).optional(),
  /** Of `position` and `undone`. */
  placeVersion: Version,
});

const CHAT_FIELDS = {
  device_id: Text,
  parent_id: Text.nullable(),
  folder: Text.nullable(),
  branch: Text.nullable(),
  model: Text.nullable(),
  unattended: Flag,
  prompts_only: Flag,
  agent_title: Text.nullable(),
  chosen_title: Text.nullable(),
  project_id: Text.nullable(),
  kept_for: KeptFor,
  pinned: Flag,
  archived: Flag,
};

/** A chat with at least one of its messages. A long chat takes several records. */
const Chat = z.strictObject({
  type: z.literal('chat'),
  source: Source,
  sessionId: Text.nullable(),
  ...stamped(CHAT_FIELDS),
  messages: z.array(Message).min(1),
});

export const ROW_TABLE_NAMES = Object.keys(ROW_TABLES) as RowTable[];
export const CHAT_COLUMNS = Object.keys(CHAT_FIELDS);
export const NOTE_COLUMNS = Object.keys(Note.shape.fields.shape);

const AnyRecord = z.discriminatedUnion('type', [Tombstone, Rule, Note, Chat, ...ROW_TABLE_NAMES.map(rowOf)]);

export type TombstoneRecord = z.infer<typeof Tombstone>;
export type RuleRecord = z.infer<typeof Rule>;
export type RowRecord = z.infer<ReturnType<typeof rowOf>>;
export type NoteRecord = z.infer<typeof Note>;
export type MessageRecord = z.infer<typeof Message>;
export type ChatRecord = z.infer<typeof Chat>;

/** All that travels between workspaces, by sync or in a backup. Each survives JSON. */
export type ReplicaRecord = z.infer<typeof AnyRecord>;

export function parseRecord(value: unknown): ReplicaRecord {
  const { data, error } = AnyRecord.safeParse(value);
  if (data) return data;
  // Only the place is named: the value may be chat text.
  const field = error.issues[0]?.path.join('.') || 'shape';
  throw new AfterwordError('damaged', `A record has an unexpected ${field}.`);
}
