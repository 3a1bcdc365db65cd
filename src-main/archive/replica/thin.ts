import { SECRET_MARK } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { STAND_IN } from '../../text/messages/arrival.ts';
import { hasMoreRemoved, isSameWording } from '../../text/messages/content.ts';
import { storedMessage } from '../chats/messages.ts';
import { withoutMisread } from '../chats/misread.ts';
import { hasMessage, storedChat } from '../chats/rows.ts';
import { isOutgrown } from '../chats/stand-ins.ts';
import { hasErasedSource } from '../erasure/answer-sources.ts';
import { withCleanLabels } from '../erasure/clean-again.ts';
import { thinLine } from '../erasure/kept-records.ts';
import { CLEANING_MS } from '../notes/store.ts';
import { amend, readStamped } from '../schema/stamped.ts';
import { wentWithItsChat } from '../tombstones/chat-deletions.ts';
import { cautiousCleaner, currentCleaner } from '../tombstones/forget-rules.ts';
import { isErased, isThinned } from '../tombstones/tombstones.ts';
import type { Cleaners } from './merge-chats.ts';
import { keptRecord } from './records.ts';
import type { ChatRecord, MessageRecord, NoteRecord, ReplicaRecord } from './records.ts';

const TITLES = ['agent_title', 'chosen_title'];

/** Gives a function from an old record of this workspace to what may stay of it: all but what has been erased since. */
export function thinnerFor(db: ReadDb): (record: ReplicaRecord) => ReplicaRecord | undefined {
  const cleaners = { cautious: cautiousCleaner(db), full: currentCleaner(db) };
  const { cautious } = cleaners;
  return (record) => {
    if (record.type === 'chat') return thinChat(db, cautious, record);
    if (record.type === 'note') return thinNote(db, cleaners, record);
    if (record.type === 'projects' || record.type === 'devices')
      return { ...record, ...withCleanLabels(cautious, record.type, record) } as ReplicaRecord;
    if (record.type !== 'kept') return record;
    const line = thinLine(db, cautious, record.line);
    return line === undefined ? undefined : keptRecord(line);
  };
}

function thinChat(db: ReadDb, cleaner: Cleaner, record: ChatRecord): ChatRecord | undefined {
  const { id } = record;
  if (isErased(db, 'chat', id)) return undefined;
  // Stand-ins that have given way have other ids than their originals, so they cannot be told from what was erased.
  const dropsRescued =
    record.fields.prompts_only === 1 && !storedChat(db, id)?.promptsOnly && isThinned(db, id);
  const mayStay = ({ id: message, text }: MessageRecord) =>
    (!dropsRescued || hasMessage(db, message)) && (!isOutgrown(db, id) || holdsText(db, id, text));
  const messages = withoutMisread(db, record.messages)
    .filter((message) => !message.id.startsWith(STAND_IN) || mayStay(message))
    .flatMap((message) => thinMessage(db, cleaner, message) ?? [])
    .map((message) =>
      message.folders ? { ...message, folders: message.folders.map(cleaner.name) } : message,
    );
  if (messages.length === 0) return undefined;

  let row = withCleanLabels(cleaner, 'chats', record);
  // An earlier title may have been made from a text that is no longer there to compare. Today's has been judged.
  const today = readStamped(db, 'chats', TITLES, id)?.fields;
  const hasLostText =
    isThinned(db, id) || isErased(db, 'title', id) || messages.length < record.messages.length;
  for (const field of TITLES) {
    const isRedacted = String(today?.[field]).includes(SECRET_MARK);
    if (row.fields[field] !== null && (hasLostText || isRedacted))
      row = amend(row, field, today?.[field] ?? null);
  }
  return { ...record, ...row, messages } as ChatRecord;
}

function holdsText(db: ReadDb, chatId: string, text: string): boolean {
  const sql = `SELECT 1 FROM chats JOIN entries ON chat = chats.key JOIN messages ON messages.key = message
    WHERE chats.id = ? AND instr(text, ?)`;
  return db.value(sql, chatId, text.trim()) !== undefined;
}

function thinMessage(db: ReadDb, cleaner: Cleaner, message: MessageRecord): MessageRecord | undefined {
  const { id, sources = [], version = 0 } = message;
  if (isErased(db, 'message', id) || wentWithItsChat(db, id) || hasErasedSource(db, sources))
    return undefined;
  const stored = storedMessage(db, id);
  if (stored && isSameWording(stored, message)) return message;
  const isReplaced = stored && (stored.version > version || hasMoreRemoved(message, stored));
  const later = isReplaced ? stored : cleaner.message(message);
  if (isSameWording(later, message)) return message;
  const { text, steps, secrets } = later;
  return { ...message, text, steps, secrets, version: Math.max(version + 1, stored?.version ?? 0) };
}

function thinNote(db: ReadDb, { cautious, full }: Cleaners, record: NoteRecord): NoteRecord | undefined {
  if (isErased(db, 'note', record.id)) return undefined;
  // An earlier version of a note may hold a secret that the user has had removed from today's.
  const isRedacted = db.value(
    'SELECT suspects IS NULL AND instr(text, ?) FROM notes WHERE id = ?',
    SECRET_MARK,
    record.id,
  );
  const cleaner = isRedacted ? full : cautious;
  const [name, text] = [cleaner.title(record.name), cleaner.text(record.text)];
  const updatedAt = record.updatedAt + (name === record.name && text === record.text ? 0 : CLEANING_MS);
  return { ...record, ...withCleanLabels(cautious, 'notes', record), name, text, updatedAt } as NoteRecord;
}
