import { z } from 'zod';
import { LIMITS, SOURCES } from '../model.ts';
import type { Chat, ChatSummary, Commit, Message, PullRequest, Source } from '../model.ts';
import { ChatReference, ProjectName, ShownFolder } from './fields.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';

const ChatReferences = z.array(ChatReference).min(1).max(100_000);

const ChatFilter = z.object({
  /** Null for the chats in no project. */
  projectId: z.string().nullable().optional(),
  source: z.enum(SOURCES).optional(),
  /** Chats from this folder, from below it or from its worktrees. */
  folder: ShownFolder.optional(),
  /** Archived chats are listed only when asked for. */
  shelf: z.enum(['pinned', 'archived']).optional(),
  /** Chats with a message on this day, by the computer's clock. */
  day: z.iso.date().optional(),
});
export type ChatFilter = z.infer<typeof ChatFilter>;

const ReaderView = z.object({ brief: z.boolean(), showsOutline: z.boolean() });
export type ReaderView = z.infer<typeof ReaderView>;

const Paging = { offset: z.int().min(0).default(0), limit: z.int().min(1).max(100_000).default(100) };

/** How many chats each place in the sidebar holds. */
export interface ChatFacets {
  all: number;
  pinned: number;
  archived: number;
  unattended: number;
  hideUnattended: boolean;
  withoutProject: number;
  sources: { source: Source; chats: number }[];
  /** The most recently active first. */
  projects: { id: string; name: string; isPrivate: boolean; chats: number }[];
}

export interface RecentWork {
  projectId: string | null;
  /** Set for a group of chats that have no project. */
  folder: string | null;
  /** The project's name, or else the folder's. */
  name: string;
  chats: ChatSummary[];
}

export type ChatLink = Pick<ChatSummary, 'id' | 'title' | 'source' | 'updatedAt'>;

/** A conversation in a list, as its latest session. */
export interface ChatRow extends ChatSummary {
  /** The ids of its other sessions. */
  earlier: string[];
  /** The latest few of those that are under it. */
  forks: ChatLink[];
  forkCount: number;
  outcome: ChatOutcome;
}

/** The chats that one hangs together with, the latest first. */
export interface Relatives {
  /** The sessions of its conversation, itself included. */
  sessions: ChatLink[];
  /** The conversation that it was forked from, or the chat that the assistant was asked about. */
  parent: ChatLink | null;
  forks: ChatLink[];
}

/** What else the rows of some chats stand for. */
export type FoldedWith<Name = string> = {
  earlier: Name[];
  /** Only a chat that went on has any. */
  later: Name[];
  /** Every session of the forks under the rows. */
  forks: Name[];
};

export interface ChatOutcome {
  commits: number;
  files: number;
}

/** What a chat made, each with the run of tools that did so last. */
export interface Made {
  commits: (Commit & { messageId: string })[];
  pullRequests: (PullRequest & { messageId: string })[];
  files: { path: string; messageId: string }[];
}

/** Every message's place in a chat, without its text. Keys name messages on this computer only. */
export interface ChatLayout {
  keys: number[];
  /** A letter for each message: its role's initial, in capitals if it was undone. */
  roles: string;
}

export const chatOperations = {
  'chats.totals': query({
    summary: 'Count chats and messages.',
    input: z.object({}),
    output: returns<{ chats: number; messages: number }>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.list': query({
    summary: "List chats, archived ones too, newest first. Both days count, by the computer's clock.",
    input: ChatFilter.pick({ source: true, folder: true }).extend({
      since: z.iso.date().optional(),
      until: z.iso.date().optional(),
      /** Leaves out the sessions that went on in a later one, and puts each fork after its parent. */
      folded: z.boolean().default(false),
      ...Paging,
    }),
    output: returns<(ChatSummary & { isUnderParent?: true })[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.page': query({
    summary: 'Read a range of a filtered list of chats: pinned ones first, then the newest.',
    input: z.object({ filter: ChatFilter, ...Paging }),
    output: returns<{ total: number; withForks: number; offset: number; chats: ChatRow[] }>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.ids': query({
    summary: 'Name the chats in a range of a filtered list.',
    input: z.object({ filter: ChatFilter, ...Paging }),
    output: returns<string[]>(),
    callers: OWNER,
  }),
  'chats.foldedWith': query({
    summary:
      'Name what else the rows of these chats stand for: their other sessions, and the forks under them.',
    input: z.object({ chats: ChatReferences }),
    output: returns<FoldedWith>(),
    callers: OWNER,
  }),
  'chats.facets': query({
    summary: 'Count chats by project, agent and shelf.',
    input: z.object({}),
    output: returns<ChatFacets>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.overview': query({
    summary: "Count the last year's chats, in all and by day, and list recent work by project.",
    input: z.object({ filter: ChatFilter }),
    output: returns<{
      chats: number;
      messages: number;
      days: Record<string, number>;
      recent: RecentWork[];
    }>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.open': query({
    summary: 'Describe a chat and lay out its messages, and find one of them.',
    input: z.object({ chat: ChatReference, message: z.string().max(200).optional() }),
    output: returns<{
      chat: ChatSummary;
      relatives: Relatives;
      layout: ChatLayout;
      messageKey: number | null;
    }>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.made': query({
    summary: 'List the commits and pull requests that a chat made, and the files that it changed.',
    input: z.object({ chat: ChatReference }),
    output: returns<Made>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.messages': query({
    summary: "Read some of a chat's messages.",
    input: z.object({ chat: ChatReference, keys: z.array(z.int()).max(100_000) }),
    output: returns<Record<number, Message>>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.find': query({
    summary:
      "Count a text's occurrences in each message of a chat, as shown or in its source, in any letter case.",
    input: z.object({
      chat: ChatReference,
      text: z.string().min(1).max(1000),
      inSource: z.boolean().default(false),
    }),
    output: returns<{ key: number; count: number }[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.get': query({
    summary: 'Read a whole chat.',
    input: z.object({ chat: ChatReference }),
    output: returns<Chat>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.rename': command({
    summary: "Give a chat a title that the agent's renames no longer change.",
    input: z.object({ chat: ChatReference, title: z.string().trim().min(1).max(LIMITS.titleCharacters) }),
    callers: OWNER,
  }),
  'chats.move': command({
    summary: 'Move chats and their earlier sessions to a project, creating it if need be, or out of any.',
    input: z.object({ chats: ChatReferences, project: ProjectName.nullable() }),
    /** How many are no longer private. */
    output: returns<{ released: number }>(),
    callers: OWNER,
  }),
  'chats.mark': command({
    summary: 'Pin or archive conversations, or undo that. The forks under one are archived with it.',
    input: z.object({
      chats: ChatReferences,
      mark: z.enum(['pinned', 'archived']),
      on: z.boolean(),
      /** Takes no session or fork along. With `changed`, this undoes a call exactly. */
      alone: z.boolean().default(false),
    }),
    output: returns<{ changed: string[] }>(),
    callers: OWNER,
  }),
  'chats.view': query({
    summary: 'Read how this computer shows a chat.',
    input: z.object({}),
    output: returns<ReaderView>(),
    callers: OWNER,
  }),
  'chats.setView': command({
    summary: 'Change how this computer shows a chat.',
    input: ReaderView,
    callers: OWNER,
  }),
  'chats.hideUnattended': command({
    summary: "Leave unattended runs out of this computer's lists, or bring them back.",
    input: z.object({ on: z.boolean() }),
    callers: OWNER,
  }),
};
