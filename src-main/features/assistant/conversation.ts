import type { Citation, Conversation } from '#shared/api/assistant.ts';
import type { Hit } from '#shared/api/search.ts';
import { mapCitations } from '#shared/assistant.ts';
import { shownLine } from '#shared/markdown/shown.ts';
import type { Message } from '#shared/model.ts';
import { readableNote } from '#shared/note-text.ts';
import { clip } from '#shared/text.ts';
import { CHATS_HOLDING, selectChats, selectMessages, wholeChat } from '../../archive/chats/rows.ts';
import { sourcesOf } from '../../archive/erasure/answer-sources.ts';
import { selectNotes } from '../../archive/notes/rows.ts';
import { where } from '../../platform/database/conditions.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { SHOWN } from '../quoting/shown.ts';
import { opening } from './excerpts.ts';
import { scopeOf, visibleIn } from './scope.ts';

const SNIPPET_CHARACTERS = 240;

export function readConversation(db: ReadDb, key: number): Conversation {
  const { messages, ...chat } = wholeChat(db, key);
  const turns = messages.map((message) => ({
    ...message,
    citations: citationsOf(db, message, chat.parentId),
  }));
  return { id: chat.id, scope: scopeOf(chat), turns };
}

/** A project may have become private since it was quoted, and a turn or its source may have been withheld. */
export function turnsInScope(db: ReadDb, key: number): Message[] {
  const { messages, ...chat } = wholeChat(db, key);
  if (messages.length === 1) return messages;
  const visible = visibleIn(db, scopeOf(chat));
  const withheld = new Set(visible.withoutMessages);
  const chats = new Set(selectChats(db, ...where(visible.chats)).map(({ id }) => id));
  const isInVisibleChat = (id: string) =>
    db
      .column<string>(`SELECT id FROM chats WHERE key IN (${CHATS_HOLDING})`, id)
      .some((holder) => chats.has(holder));
  const isVisibleNote = (id: string) =>
    selectNotes(db, ...where([['notes.id = ?', id], ...visible.notes])).length > 0;

  const kept = new Map<string, Message>();
  const isVisible = (id: string) =>
    kept.has(id) || (!withheld.has(id) && (isInVisibleChat(id) || isVisibleNote(id)));
  for (const turn of messages)
    if (!withheld.has(turn.id) && sourcesOf(db, turn.id).every(isVisible)) kept.set(turn.id, turn);
  return [...kept.values()];
}

function citationsOf(db: ReadDb, { id, text }: Message, about: string | null): Citation[] {
  const sources = sourcesOf(db, id);
  const numbers = new Set<number>();
  mapCitations(text, (number) => (numbers.add(number), ''));
  return [...numbers].flatMap((number) => {
    const source = sources[number - 1];
    const hit = source && (messageHit(db, source, about) ?? noteHit(db, source));
    return hit ? { ...hit, number } : [];
  });
}

const UNMARKED = { highlights: [], titleHighlights: [], matches: 1 };

/** Of the forks that hold a message, it opens in the one that was asked about, or else the first. */
function messageHit(db: ReadDb, id: string, about: string | null): Hit | undefined {
  const holding = where(
    [[`key IN (${CHATS_HOLDING})`, id], SHOWN.chats],
    'ORDER BY chats.id IS NOT ?, started_at, key LIMIT 1',
  );
  const [chat] = selectChats(db, ...holding, about);
  const [message] = selectMessages(db, 'WHERE messages.id = ? LIMIT 1', id);
  if (!chat || !message) return undefined;
  const { sessionId, title, source, project, folder } = chat;
  const passage = {
    messageId: id,
    role: message.role,
    at: message.at,
    snippet: message.steps
      ? opening(message, SNIPPET_CHARACTERS)
      : clip(shownLine(message.text, message.role), SNIPPET_CHARACTERS),
  };
  return { chatId: chat.id, sessionId, title, source, project, folder, ...passage, ...UNMARKED };
}

function noteHit(db: ReadDb, id: string): Hit | undefined {
  const [note] = selectNotes(db, 'WHERE notes.id = ?', id);
  if (!note) return undefined;
  const { name: title, source, project, folder, updatedAt: at, text } = note;
  const snippet = clip(shownLine(readableNote(text), 'note'), SNIPPET_CHARACTERS);
  return {
    chatId: id,
    sessionId: null,
    title,
    source,
    project,
    folder,
    messageId: id,
    role: 'note',
    at,
    snippet,
    ...UNMARKED,
  };
}
