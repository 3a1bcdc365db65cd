import type { AgentId } from '#shared/model.ts';
import type { Machine } from '../platform/workspace/paths.ts';
import type { Continuing } from './continuing.ts';
import type { MemorySource } from './memory-source.ts';
import type { RecordFormat } from './reading/records.ts';
import type { Transcript } from './reading/transcript.ts';
import type { Sharing } from './sharing.ts';

/** All that Afterword knows about one agent. An address is a path under a root, with forward slashes. */
export interface Agent {
  id: AgentId;
  /** Raise it to have the files that still exist read again. The ids of messages must not change. */
  parserVersion: number;
  /** Where the agent keeps its files, whether or not it is installed. */
  defaultRoot(machine: Machine): string;
  /** Matches the folders that hold sessions, and those on the way to them. */
  sessionFolders: RegExp;
  /** Likewise for memory files. */
  memoryFolders: RegExp;
  /** The session that a file belongs to by its name, if any. */
  sessionIdOf(address: string): string | undefined;
  /** For an agent that keeps subagents among its sessions: tells one by the first line of its file. */
  isSubagent?(firstLine: string): boolean;
  /** What it returns serves one burst of reading, so it may keep what it has looked up. */
  openSessions(roots: string[]): SessionOpener;
  /** For an agent that keeps titles outside its sessions. Later entries win. */
  titleIndex?: SideFile<{ sessionId: string; title: string }>;
  /** For an agent whose log of prompts outlives its sessions. */
  promptLog?: SideFile<LoggedPrompt>;
  memory: MemorySource;
  sharing: Sharing;
  continuing: Continuing;
}

/** A folder laid out as the agent lays out its own. */
export interface AgentRoot {
  agent: Agent;
  folder: string;
}

export interface SessionFile {
  path: string;
  inode: number;
  size: number;
  modifiedAt: number;
}

/** A session has several files when it has been copied, compressed or continued in a new one. */
export interface Session {
  agent: AgentId;
  id: string;
  files: SessionFile[];
}

export type SessionOpener = (session: Session) => Promise<SessionPlan>;

/** How to read one session. `Item` is the agent's own idea of a record, and `State` that of its reader. */
export interface SessionPlan<Item = unknown, State = unknown> {
  /** For files that say which session they are, whatever they have been renamed to. */
  sessionId?: string;
  format: RecordFormat<Item>;
  /** In reading order. Only the last is expected to grow. */
  parts: SessionPart<Item>[];
  /** Given a state, the reader goes on from where that was taken. */
  createReader(transcript: Transcript, state?: State): SessionReader<Item, State>;
}

export interface SessionPart<Item = unknown> {
  path: string;
  /** True for the first record that is no longer part of this session. */
  endsAt?(record: Item): boolean;
}

/** Turns records into a transcript. It throws `NeedsWholeSession` when a record reaches back before its state. */
export interface SessionReader<Item = unknown, State = unknown> {
  /** Whether this record finishes the turn before it. */
  opensTurn(record: Item): boolean;
  take(record: Item): void;
  /** Called before messages are handed over, for what can be told only in hindsight. */
  settle?(): void;
  /** Small, plain and free of chat text. Undefined where reading could not be picked up again. */
  state(): State | undefined;
  /** Whether the open turn may be over already, in a format that does not mark the end. */
  readonly mayHaveEnded: boolean;
}

export class NeedsWholeSession extends Error {}

/** A JSON Lines file in the root. */
export interface SideFile<Entry> {
  address: string;
  entry(record: Record<string, unknown>): Entry | undefined;
}

export interface LoggedPrompt {
  sessionId: string;
  folder: string | undefined;
  at: number;
  text: string;
}
