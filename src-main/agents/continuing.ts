import type { JsonObject } from './reading/json.ts';
import type { Inheritance } from './sessions.ts';

/** What an agent provides so that its chats can go on elsewhere, and any chat can go on in it. */
export interface Continuing {
  program: string;
  installCommand: string;
  resumeArguments(sessionId: string): string[];
  /** It looks for a session only among those of the folder that it runs in. */
  isTiedToFolder?: boolean;
  /** For an agent that would not open the session at every address as it is. */
  canResume?(address: string): boolean;
  /** Lays out a session for this root, and writes nothing. Without it, other chats are offered as a first prompt. */
  compose?(session: NewSession, root: string): Promise<SessionFiles>;
  /** For files that `compose` lays out: the mark on a record of ours, or whether it shows the user at work. */
  authorOf?(record: JsonObject): Inheritance | 'user' | undefined;
  isSummary?(record: JsonObject): boolean;
}

/** A call carries its result, so that neither can be written without the other. */
export interface ToolCall {
  name: string;
  input: JsonObject;
  result: string;
  failed: boolean;
}

export type Utterance = { at: number } & (
  | { role: 'user' | 'assistant'; text: string }
  | { role: 'tools'; call: ToolCall }
);

/** All its text is clean, none is empty, and its tool names suit every vendor's API. */
export interface NewSession {
  id: string;
  folder: string;
  title: string;
  now: Date;
  /** Goes with every copied turn, so that import knows it for a copy. See `copy-mark.ts`. */
  mark: string;
  summary: string | undefined;
  /** For the model only. It comes before the history, which may begin with a reply. */
  note: string;
  history: Utterance[];
}

/** JSON Lines, by address. */
export interface SessionFiles {
  session: { address: string; records: object[] };
  /** To be appended. */
  index?: { address: string; record: object };
}

/** An id as both vendors' APIs write them. */
export function vendorId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;
}
