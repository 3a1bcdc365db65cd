import { z } from 'zod';
import type { Source } from '../model.ts';
import { ABSOLUTE_PATH } from '../paths.ts';
import { AnyPath } from './fields.ts';
import { OWNER, query, returns } from './operation.ts';

/** Counted from 1, both included. */
export type LineRange = [first: number, last: number];

/** A run of tools that changed a file, with what led to it. */
export interface FileChange {
  chatId: string;
  sessionId: string | null;
  messageId: string;
  title: string;
  /** ISO 8601. */
  at: string;
  source: Source;
  /**
   * - `content`: its kept diff added these very lines.
   * - `commit`: git has these lines from a commit that the chat made.
   * - `path`: it edited the file, and nothing shows which lines. It is listed only for a whole file.
   */
  evidence: 'content' | 'commit' | 'path';
  /** Of the file as it is now. */
  lines: LineRange[];
  prompt: string | null;
  /** What the agent said before it, or else at the end of that turn. */
  reason: string | null;
}

export interface Blame {
  /** Newest first. */
  changes: FileChange[];
  /** The lines that no chat is known to have made. */
  unexplained: LineRange[];
  /** How many chats have edited the file with no whole diff kept. */
  untracedChats: number;
}

const File = z.string().max(4096).regex(ABSOLUTE_PATH, 'Give the full path of the file.');
export const LineNumber = z.int().min(1);

export const workOperations = {
  'work.blame': query({
    summary: 'Name the chats behind a file, or behind some of its lines.',
    input: z.object({ file: File, first: LineNumber.optional(), last: LineNumber.optional() }),
    output: returns<Blame>(),
    callers: OWNER,
  }),
  'work.file': query({
    summary: 'The same for a whole file, with its text. A path that is not full is in the folder of `chat`.',
    input: z.object({ file: AnyPath, chat: z.string().max(200).optional() }),
    /** The text is null unless a chat has changed the file, and for a credential file. */
    output: returns<Blame & { file: string; text: string | null }>(),
    callers: OWNER,
  }),
};
