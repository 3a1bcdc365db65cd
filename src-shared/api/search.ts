import { z } from 'zod';
import { SOURCES } from '../model.ts';
import type { ChatSummary, Role, Source } from '../model.ts';
import { ChatReference } from './fields.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';

/** Offsets into a text, in UTF-16 units. */
export type Range = [start: number, end: number];

/** One line of plain text around a match. */
export interface Snippet {
  snippet: string;
  highlights: Range[];
}

export interface Passage extends Snippet {
  messageId: string;
  role: Role | 'note';
  /** ISO 8601. */
  at: string;
  undone?: true;
  /** For a match in an error: what was done next and worked, a line for each step. */
  workedNext?: string[];
  /** It is here for what it means, and may have none of the words. */
  byMeaning?: true;
}

/** A chat and its best passage. For a note, `chatId` and `messageId` both hold the note's id. */
export interface Hit extends Passage {
  chatId: string;
  sessionId: string | null;
  title: string;
  titleHighlights: Range[];
  source: Source;
  project: string | null;
  folder: string | null;
  /** How many of the chat's messages match well, this one included. */
  matches: number;
}

export interface SearchResults {
  hits: Hit[];
  /** Chats and notes that match, those past the limit included. */
  total: number;
  /** Nothing has more than a few of the words, or is clearly near in meaning. */
  isPoor: boolean;
  /** Typed words that occur nowhere, for which near spellings were searched. */
  respelled: string[];
  /** Filters such as `on:2026-02-31`, which name no date and so were searched as text. */
  falseDates: string[];
  /** Those that were given or typed. */
  filters: SearchFilters;
}

const Value = z.string().min(1).max(1_000);

/** Each can also be typed into the query, as in `agent:codex` or `edited:src/app.ts`. */
export const SearchFilters = z.object({
  agent: z.enum(SOURCES).optional(),
  /** A project's name. */
  project: Value.optional(),
  from: z.enum(['user', 'assistant', 'tools', 'note']).optional(),
  /** Unix milliseconds: at or after this moment. */
  after: z.number().optional(),
  before: z.number().optional(),
  /** A file that was edited or read. */
  file: Value.optional(),
  edited: Value.optional(),
  ran: Value.optional(),
  /** The hash of a commit that the chat made, short or full. */
  commit: Value.optional(),
  pullRequest: z.int().optional(),
  /** The one that the chat worked on, or made a commit on. */
  branch: Value.optional(),
  /** Looks only in what "Keep edits and errors" has kept. */
  in: z.enum(['errors', 'edits']).optional(),
});
export type SearchFilters = z.output<typeof SearchFilters>;

const Question = z.object({ query: z.string(), filters: SearchFilters.default({}) });

export const searchOperations = {
  'search.find': query({
    summary: 'Find chats and notes, each with its best passage.',
    input: Question.extend({
      order: z.enum(['relevance', 'recency']).default('relevance'),
      limit: z.int().min(1).max(10_000).default(20),
    }),
    output: returns<SearchResults>(),
    callers: OWNER_ANYWHERE,
  }),
  'search.passages': query({
    summary: "List one chat's matching passages, best first.",
    input: Question.extend({ chat: ChatReference, limit: z.int().min(1).max(1_000).default(50) }),
    output: returns<Passage[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'search.related': query({
    summary: 'List the chats nearest in meaning to one chat. There are none while search by meaning is off.',
    input: z.object({ chat: ChatReference, limit: z.int().min(1).max(50).default(6) }),
    output: returns<ChatSummary[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'search.status': query({
    summary: 'Say how far the word index has been built, while searches have to wait for it.',
    input: z.object({}),
    output: returns<{ fraction: number } | null>(),
    callers: OWNER,
    on: 'writer',
  }),
  'search.check': query({
    summary: 'Read all of the word index. Like a search, it has a damaged one built anew.',
    input: z.object({}),
    callers: OWNER,
  }),
  'search.rebuild': command({
    summary: 'Build the word index anew, in place of one that is missing or damaged.',
    input: z.object({}),
    callers: [],
  }),
};
