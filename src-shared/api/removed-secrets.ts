import { z } from 'zod';
import type { Source } from '../model.ts';
import type { InContext } from './erasure.ts';
import { ChatReference, Id } from './fields.ts';
import { command, OWNER, query, returns } from './operation.ts';

/** The secrets of one kind that were removed from one chat, or all those of a note. Their values were never stored. */
export type RemovedSecret = Finding &
  (
    | { chatId: string; messageId: string }
    | { noteId: string }
    /** One secret in tool output, which `seen` tells from others. Its message and step are null once they are deleted. */
    | { seen: string; chatId: string; messageId: string | null; step: string | null }
    /** Its message or note is gone. This is the id of the chat, or of the note. */
    | { deletedFrom: string }
  );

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

/** A stored message or note from which newer rules would remove something. Models are not shown it meanwhile. */
export interface Suspect {
  id: string;
  /** Null for a note. */
  chatId: string | null;
  title: string;
  source: Source;
  /** ISO 8601. */
  at: string;
  kinds: string[];
  /** What would go. */
  excerpts: InContext[];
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
    input: z.object({ note: Id, rotated: z.boolean() }),
    callers: OWNER,
  }),
  'secrets.tickDeleted': command({
    summary: 'Tick off the secrets of one kind whose messages or note were deleted, or take the tick away.',
    input: z.object({ from: z.string().max(200), kind: z.string().max(200), rotated: z.boolean() }),
    callers: OWNER,
  }),
  'secrets.tickSeen': command({
    summary: 'Tick off a secret in tool output as rotated, or take the tick away.',
    input: z.object({ seen: z.string().max(200), rotated: z.boolean() }),
    callers: OWNER,
  }),
  'secrets.scanOutput': command({
    summary: 'Answer once the tool output of all imported sessions has been looked through.',
    input: z.object({}),
    output: returns<null>(),
    callers: OWNER,
  }),
  'secrets.scanned': query({
    summary: "Answer once all stored text has been shown to this version's rules.",
    input: z.object({}),
    callers: OWNER,
    on: 'writer',
  }),
  'secrets.suspects': query({
    summary: 'List what newer rules would remove from stored text, newest first.',
    input: z.object({}),
    output: returns<Suspect[]>(),
    callers: OWNER,
  }),
  'secrets.decide': command({
    summary: 'Remove for good what is suspected in these messages and notes, or keep it.',
    input: z.object({ ids: z.array(Id).max(100_000), remove: z.boolean() }),
    output: returns<{ decided: number }>(),
    callers: OWNER,
  }),
};
