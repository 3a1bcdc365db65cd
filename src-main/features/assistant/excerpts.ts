import type { Excerpt } from '#shared/api/assistant.ts';
import type { Note } from '#shared/api/notes.ts';
import type { ChatSummary, Message } from '#shared/model.ts';
import { clip } from '#shared/text.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { inert, originLine } from '../../text/quoting/frame.ts';
import { lineOf } from '../../text/quoting/lines.ts';
import { projectName } from '../quoting/origin.ts';
import { POSITION, shownBeside, shownMessages } from '../quoting/shown.ts';

export interface FoundExcerpt extends Excerpt {
  /** How likely it is to hold the answer, against the others. */
  weight: number;
  /** Its place in its chat. */
  position: number;
}

/** A line's number and speaker. */
const LABEL_BYTES = 14;

export function bytesOf(text: string): number {
  return Buffer.byteLength(text);
}

/** The weightiest candidates that fit, chat by chat, and each chat in the order that it was said. */
export function pack(candidates: Iterable<FoundExcerpt>, bytes: number): Excerpt[] {
  const chats = new Map<string, FoundExcerpt[]>();
  const origins = new Set<string>();
  let room = bytes;
  for (const candidate of [...candidates].sort((a, b) => b.weight - a.weight)) {
    const { within, origin, text } = candidate;
    const size =
      bytesOf(text) + LABEL_BYTES + (origins.has(within + origin) ? 0 : bytesOf(origin) + LABEL_BYTES);
    if (size > room) continue;
    room -= size;
    origins.add(within + origin);
    chats.set(within, [...(chats.get(within) ?? []), candidate]);
  }
  return [...chats.values()].flatMap((chat) => chat.sort((a, b) => a.position - b.position));
}

export function noteCandidate(db: ReadDb, note: Note, text: string, weight: number): FoundExcerpt {
  const origin = originLine({ at: note.updatedAt, source: note.source, project: projectName(db, note) });
  return { id: note.id, role: 'note', origin, within: note.id, text: inert(text), weight, position: 0 };
}

/** Reads the messages of one chat that a model may be shown. */
export class ChatPages {
  readonly #db: ReadDb;
  readonly #chat: ChatSummary;
  readonly #project: string;

  constructor(db: ReadDb, chat: ChatSummary) {
    this.#db = db;
    this.#chat = chat;
    this.#project = projectName(db, chat);
  }

  message(id: string): Message | undefined {
    return this.#select('AND message = (SELECT key FROM messages WHERE id = :id)', { id })[0];
  }

  /** The messages before it and those after it, each nearest first. */
  around(id: string, limit: number): [Message[], Message[]] {
    const beside = (side: 'before' | 'after') => shownBeside(this.#db, this.#chat.id, side, id, limit);
    return [beside('before'), beside('after')];
  }

  /** Its first messages and its last, each outermost first. */
  ends(limit: number): Message[][] {
    return ['ASC', 'DESC'].map((order) => this.#select(`ORDER BY position ${order} LIMIT :limit`, { limit }));
  }

  candidate(
    { id, role, at }: Pick<Excerpt, 'id' | 'role'> & { at: string },
    text: string,
    weight: number,
  ): FoundExcerpt {
    const { id: chat, source } = this.#chat;
    const position = this.#db.value<number>(POSITION, { chat, id }) ?? 0;
    return {
      id,
      role,
      // A title is left out: it may come from a message that the answer would not be erased with.
      origin: originLine({ at, source, project: this.#project }),
      within: chat,
      text: inert(text),
      weight,
      position,
    };
  }

  #select(clauses: string, values: object): Message[] {
    return shownMessages(this.#db, this.#chat.id, clauses, values);
  }
}

/** The start of a message as one line, with the commands and paths of a run of tools. */
export function opening({ role, text, steps = [] }: Message, length: number): string {
  const whole = [text, ...steps.map(({ detail }) => detail)].join(' · ');
  return clip(lineOf({ role, text: clip(whole, length * 2) }), length);
}
