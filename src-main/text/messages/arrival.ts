import { createHash } from 'node:crypto';
import type { Role, Source, ToolStep } from '#shared/model.ts';

/** A message as its source gave it: nothing removed and nothing shortened. */
export interface RawMessage {
  id: string;
  /** Orders the chat. Gaps are fine. */
  position: number;
  role: Role;
  /** Unix milliseconds. */
  at: number;
  text: string;
  steps?: ToolStep[];
  undone?: boolean;
  /** Characters of a huge text that were passed over unread. */
  omitted?: number;
  /** Its source has lost a part of it, so it replaces nothing that is stored. */
  isPartial?: boolean;
  /** The kinds of secret that have been removed from it. */
  secrets?: string[];
}

/** What the cleaner makes of a message, and the only kind that can be stored. */
export interface CleanMessage extends RawMessage {
  secrets: string[];
  /** What was removed and could be nothing else, to be removed from the rest of the chat too. Never stored. */
  removedValues?: string[];
  /** Stands for those in a message that has to wait on disk: rules that recognise them, as JSON. */
  removedRules?: string[];
}

/** The messages between two positions, both included. */
export interface Span {
  from: number;
  to: number;
}

/** A turn, and a folder that it was in. */
export interface Visit extends Span {
  folder: string;
}

/** What a source says about a chat. A field left out keeps its stored value. */
export interface ChatFacts {
  id: string;
  source: Source;
  sessionId: string | null;
  /** Cleaned, like all text that is stored. */
  agentTitle?: string;
  /** Whether the agent made up `agentTitle` or the person typed it, where the format tells. */
  titleOrigin?: 'agent' | 'user';
  folder?: string;
  branch?: string;
  model?: string;
  parentId?: string;
  /** When a fork or a copy began as a session of its own, where the format tells. Unix milliseconds. */
  forkedAt?: number;
  /** When it began to work in `folder`, which tells whether a move of that folder came later. */
  inFolderSince?: number;
  /** They add to those that are stored. */
  visits?: Visit[];
  unattended?: boolean;
  promptsOnly?: boolean;
  /** This computer, unless given. Set once. */
  deviceId?: string;
  /** Set once, when the chat is new. */
  projectId?: string | null;
}

/** Some or all of a chat, from import, sync, a backup or the assistant. */
export interface Arrival {
  chat: ChatFacts;
  messages: CleanMessage[];
}

/** The same session is the same chat on every device. */
export function chatIdOf(source: Source, sessionId: string): string {
  return createHash('sha256').update(`${source}\n${sessionId}`).digest('hex').slice(0, 16);
}

/** Begins the id of a message that is only a second-hand copy, and gives way when the original arrives. */
export const STAND_IN = 'stand-in:';

/** Ends the id of a message that is a plan. */
export const PLAN = ':plan';

const POSITIONS_PER_MS = 1000;

/** Positions follow the clock, so they stay put when an agent drops turns from a file or goes on in another. */
export function nextPosition(previous: number, at: number): number {
  return Math.max(previous + 1, at * POSITIONS_PER_MS);
}

export function timeOfPosition(position: number): number {
  return Math.floor(position / POSITIONS_PER_MS);
}
