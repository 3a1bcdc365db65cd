import { z } from 'zod';
import type { Source } from '../model.ts';
import { ChatReference } from './fields.ts';
import { command, OWNER, query, returns } from './operation.ts';

/** The secrets of one kind that were removed from one chat, or all those of a note. Their values were never stored. */
export type RemovedSecret = Finding & ({ chatId: string; messageId: string } | { noteId: string });

interface Finding {
  kind: string;
  title: string;
  source: Source;
  times: number;
  /** The time of the latest message that held one, or of the note, in ISO 8601. */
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
  'secrets.tickNote': command({
    summary: "Tick off a note's secrets as rotated, or take the tick away.",
    input: z.object({ note: z.string().max(200), rotated: z.boolean() }),
    callers: OWNER,
  }),
};
