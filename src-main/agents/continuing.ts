import type { JsonObject } from './reading/json.ts';
import type { Line } from './reading/lines.ts';
import type { Inheritance } from './reading/transcript.ts';

/** What an agent provides so that its chats can go on elsewhere, and any chat can go on in it. */
export interface Continuing {
  program: string;
  installCommand: string;
  resumeArguments(sessionId: string): string[];
  /** For files that `compose` lays out: the mark on a record of ours, or whether it shows the user at work. */
  authorOf?(record: JsonObject): Inheritance | 'user' | undefined;
  isSummary?(record: JsonObject): boolean;
  /** Whether the agent would open the session at this address as it is. */
  canResume(address: string): boolean;
  /** True for a line that import only skims, but that may hold traces. */
  mayHoldTraces(line: Line): boolean;
  tracesIn(record: JsonObject): Trace[];
  /** Lays out a session for this root, and writes nothing. */
  compose(session: NewSession, root: string): Promise<SessionFiles>;
}

/** What a session's file holds besides the chat, and the next model needs. */
export type Trace =
  | { kind: 'call'; callId: string; name: string; input: JsonObject }
  | { kind: 'result'; callId: string; text: string; failed: boolean }
  | { kind: 'summary'; text: string }
  /** The messages that the coming summary does not replace. */
  | { kind: 'kept'; ids: string[] };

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

/** A tool's output as text, from a string or a list of blocks. */
export function outputText(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return (content as (JsonObject | null)[])
    .map((block) => (typeof block?.text === 'string' ? block.text : `[${String(block?.type)} left out]`))
    .join('\n');
}

/** An id as both vendors' APIs write them. */
export function vendorId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;
}
