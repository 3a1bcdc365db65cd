import { z } from 'zod';
import { SHORTEST_FORGOTTEN } from '../erasure.ts';
import { LIMITS, SECRET_MARK } from '../model.ts';
import type { Source } from '../model.ts';
import { Agent, Id } from './fields.ts';
import type { OwnKind } from './notes.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';

const Ids = z.array(Id).max(100_000).default([]);

/** Messages and notes by id. A chat may also be named by the start of its id, or by the agent's session id. */
export const Selection = z
  .object({
    messages: Ids,
    chats: Ids,
    notes: Ids,
    /** The ids of chats that lose messages, and whose titles are to go too. */
    titles: Ids,
  })
  .refine(
    ({ messages, chats, notes }) => messages.length + chats.length + notes.length > 0,
    'Name a message, a chat or a note.',
  );
export type Selection = z.input<typeof Selection>;

const Text = z
  .string()
  .overwrite((text) =>
    text
      .replace(/^\uFEFF/, '')
      .replaceAll('\r\n', '\n')
      .trim()
      .toWellFormed(),
  )
  .max(LIMITS.messageCharacters, 'It is longer than any message.');

export const ForgottenText = Text.refine((text) => text.replace(/\s+/g, ' ').length >= SHORTEST_FORGOTTEN, {
  error: `It must have at least ${SHORTEST_FORGOTTEN} characters.`,
  abort: true,
}).refine(
  (text) => !SECRET_MARK.includes(text.toLowerCase()),
  `It is part of “${SECRET_MARK}”, which would take its place.`,
);

export interface Erased {
  messages: number;
  chats: number;
  notes: number;
}

/** A rule or note that the user made from a message or note. */
export interface MadeFrom {
  note: string;
  kind: OwnKind;
  text: string;
  /** It repeats the other's words, and so should go with it. */
  isCopy: boolean;
}

export interface ErasurePreview extends Erased {
  /** The chats that go or lose messages, the first few of them. */
  affected: { id: string; title: string; source: Source }[];
  affectedCount: number;
  /** The beginning of the message, if one alone was chosen. */
  excerpt: string | null;
  /** Among `messages`: answers of the assistant that drew on what is erased. */
  answers: number;
  /** Among `messages`: further lines of a chosen run of tools. */
  toolLines: number;
  /** Messages of the deleted chats that stay, because another chat holds them too. */
  spared: number;
  /** Among `chats`: those that go because they lose their last message. */
  emptied: number;
  /** Of the chats that lose messages. One `goes` unasked if it quotes the text or was made from it. */
  titles: { chat: string; title: string; goes: boolean }[];
  /** These stay unless they are added to the selection. */
  madeFrom: MadeFrom[];
}

export type InContext = Record<'before' | 'text' | 'after', string>;

export interface Occurrence extends InContext {
  place: 'message' | 'step' | 'title' | 'note' | 'folder' | 'branch';
  /** Of the chat or the note. */
  title: string;
  /** ISO 8601. */
  at: string;
}

export interface Occurrences {
  total: number;
  /** The newest, if there are too many to read. */
  shown: Occurrence[];
}

export interface Findings {
  pages: number;
  files: number;
  /** Where the text is, in words for people. */
  found: string[];
  unreadable: string[];
}

export const erasureOperations = {
  'erasure.preview': query({
    summary: 'Say what a deletion would take with it.',
    input: Selection,
    output: returns<ErasurePreview>(),
    callers: OWNER_ANYWHERE,
  }),
  'erasure.erase': command({
    summary: 'Erase for good, and answer once the text has left the disk.',
    input: Selection,
    output: returns<Erased>(),
    callers: OWNER,
  }),
  'erasure.begin': command({
    summary: 'Erase, leaving a few seconds to undo it. A phone may name one message and nothing else.',
    input: Selection,
    output: returns<{ deletion: string }>(),
    callers: OWNER_ANYWHERE,
  }),
  'erasure.undo': command({
    summary: 'Bring back what the latest deletion took, if there is still time.',
    input: z.object({ deletion: z.string().max(100) }),
    callers: OWNER_ANYWHERE,
  }),
  'erasure.occurrences': query({
    summary: 'List each place where a text is stored, in any letter case and across Markdown.',
    input: z.object({ text: ForgottenText }),
    output: returns<Occurrences>(),
    callers: OWNER,
  }),
  'erasure.forget': command({
    summary: 'Remove a text from every chat, title and note, now and in all that arrives later.',
    input: z.object({ text: ForgottenText }),
    output: returns<{ occurrences: number }>(),
    callers: OWNER,
  }),
  'erasure.keptWork': command({
    summary: 'Erase the errors and diffs that have been kept of these agents so far, on every computer.',
    input: z.object({ agents: z.array(Agent).min(1) }),
    output: returns<{ steps: number }>(),
    callers: OWNER,
  }),
  'erasure.status': query({
    summary: 'Say how far erased text has been cleared from the disk, unless all of it has.',
    input: z.object({}),
    output: returns<{ fraction: number; problem: string | null } | null>(),
    callers: OWNER,
    on: 'writer',
  }),
  'erasure.find': query({
    summary: "Look for a text in every decrypted page, the search index and the workspace's other files.",
    input: z.object({ text: Text.min(1, 'It cannot be empty.') }),
    output: returns<Findings>(),
    callers: OWNER,
    on: 'writer',
  }),
};
