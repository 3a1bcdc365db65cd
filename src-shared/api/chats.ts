import { z } from 'zod';
import { LIMITS } from '../model.ts';
import type { Chat, ChatSummary } from '../model.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';

/** A chat's id, the start of it, or the agent's session id. */
export const ChatReference = z.string().min(1).max(200);
export const ProjectName = z.string().trim().min(1).max(100);

const ChatReferences = z.array(ChatReference).min(1).max(100_000);

export const chatOperations = {
  'chats.totals': query({
    summary: 'Count chats and messages.',
    input: z.object({}),
    output: returns<{ chats: number; messages: number }>(),
    callers: OWNER_ANYWHERE,
  }),
  'chats.list': query({
    summary: 'List chats, newest first.',
    input: z.object({ offset: z.int().min(0).default(0), limit: z.int().min(1).max(100_000).default(100) }),
    output: returns<ChatSummary[]>(),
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
    summary: 'Move chats to a project, creating it if need be, or out of any.',
    input: z.object({ chats: ChatReferences, project: ProjectName.nullable() }),
    callers: OWNER,
  }),
  'chats.mark': command({
    summary: 'Pin or archive chats, or undo that.',
    input: z.object({ chats: ChatReferences, mark: z.enum(['pinned', 'archived']), on: z.boolean() }),
    callers: OWNER,
  }),
};
