import { z } from 'zod';
import type { Source } from '../model.ts';
import { ChatReference } from './chats.ts';
import { command, OWNER, query, returns } from './operation.ts';

/** The secrets of one kind that were removed from one chat. Their values were never stored. */
export interface RemovedSecret {
  kind: string;
  chatId: string;
  title: string;
  source: Source;
  times: number;
  /** The latest message that held one, and its time in ISO 8601. */
  messageId: string;
  at: string;
  /** Ticked off, and none has appeared since. */
  rotated: boolean;
}

export const secretOperations = {
  'secrets.list': query({
    summary: 'List the secrets that were removed, newest first.',
    input: z.object({}),
    output: returns<RemovedSecret[]>(),
    callers: OWNER,
  }),
  'secrets.tick': command({
    summary: "Tick off a chat's secrets of one kind as rotated, or take the tick away.",
    input: z.object({ chat: ChatReference, kind: z.string().max(200), rotated: z.boolean() }),
    callers: OWNER,
  }),
};
