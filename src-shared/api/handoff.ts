import { z } from 'zod';
import { BUDGET } from '../handoff.ts';
import type { LeftOut, StoredOnly } from '../handoff.ts';
import type { AgentId, ChatSummary, Role } from '../model.ts';
import { ForgottenText, Selection } from './erasure.ts';
import { Agent, AnyPath, ChatReference, Id } from './fields.ts';
import { command, OWNER, query, returns } from './operation.ts';
import { FolderErasure } from './projects.ts';

const HandoffRequest = z.object({
  chat: ChatReference,
  agent: Agent,
  budget: z.int().min(BUDGET.least).max(BUDGET.most).default(BUDGET.usual),
  /** The ids of the messages that the user unticked. */
  without: z.array(Id).max(10_000).default([]),
  /** The digest of the contents that the user has looked at. Any others are refused. */
  previewed: z.string().max(100).optional(),
  /** In place of the chat's own. */
  folder: AnyPath.optional(),
  /** In place of the chat's own, if that is not on this computer. */
  spareFolder: AnyPath.optional(),
  /** Where the user's shell moves the agent's folder, which the host's environment may not show. */
  movedRoot: AnyPath.nullable().default(null),
});
export type HandoffRequest = z.infer<typeof HandoffRequest>;

/** How to start an agent on a session. */
export interface Launch {
  folder: string;
  program: string;
  args: string[];
  /** The variable that moves the agent's folder. Null where it must not be set, though the user's shell may have it `preset`. */
  root: { variable: string; value: string | null; preset: boolean };
}

export interface PreviewRow {
  id: string;
  role: Role | 'summary';
  /** Its beginning. */
  text: string;
  tokens: number;
  state: 'whole' | 'shortened' | 'unticked';
}

export interface Contents {
  storedOnly: StoredOnly | null;
  /** An estimate. */
  tokens: number;
  leftOut: LeftOut;
  rows: PreviewRow[];
  digest: string;
}

export interface HandoffPreview {
  /** Where the chat's folder is now. Null if it never had one. */
  folder: string | null;
  folderExists: boolean;
  /** Says so, if the folder is on another branch than the chat was. */
  branchWarning: string | null;
  /** Null for a plain resume. */
  contents: Contents | null;
  /** Afterword writes no sessions for this agent, so the contents become a first prompt. */
  isPasted: boolean;
}

export interface Continuation {
  /** For a first prompt, it only names the launch. */
  sessionId: string;
  file: string | null;
  /** The chat, to paste into the agent once it has started. */
  firstPrompt?: string;
  /** For the user's shell. */
  command: string;
  launch: Launch;
  /** Says so, if the spare folder was taken, or the folder is on another branch. */
  notice: string | null;
  /** Null for a plain resume. */
  contents: Omit<Contents, 'rows' | 'digest'> | null;
}

/** An agent, as the user's shell knows it. */
export interface Installation {
  installed: boolean;
  installCommand: string;
  movedRoot: string | null;
}

/** What is about to be erased. */
const WrittenQuery = z.union([
  z.object({ selection: Selection }),
  z.object({ text: ForgottenText }),
  FolderErasure,
]);
export type WrittenQuery = z.infer<typeof WrittenQuery>;

/** The file of a session that continuing a chat has written. */
export interface WrittenFile {
  agent: AgentId;
  path: string;
  size: number;
  /** The user has added turns of their own. */
  wentOn: boolean;
}

export interface Removal {
  removed: string[];
  kept: { path: string; cause: string }[];
}

export const handoffOperations = {
  'handoff.chats': query({
    summary:
      "List the agents' chats of a folder, its repository and its worktrees, newest or best match first.",
    input: z.object({
      folder: AnyPath,
      query: z.string().max(1000).default(''),
      limit: z.int().min(1).max(1000).default(200),
    }),
    output: returns<ChatSummary[]>(),
    callers: OWNER,
  }),
  'handoff.catchUp': command({
    summary: "Import all that is new in a chat, or in a folder's chats, even a turn that was never finished.",
    input: z.union([z.object({ chat: ChatReference }), z.object({ folder: AnyPath })]),
    callers: OWNER,
  }),
  'handoff.installed': query({
    summary:
      "Say whether the user's shell can run an agent, where it keeps its sessions, and how to install it.",
    input: z.object({ agent: Agent }),
    output: returns<Installation>(),
    callers: ['window'],
    on: 'writer',
  }),
  'handoff.preview': query({
    summary: 'Say what continuing a chat in an agent would take along, and write nothing.',
    input: HandoffRequest,
    output: returns<HandoffPreview>(),
    callers: OWNER,
    on: 'writer',
  }),
  'handoff.continue': command({
    summary: 'Give the command that continues a chat in an agent, writing a new session if one is needed.',
    input: HandoffRequest,
    output: returns<Continuation>(),
    callers: OWNER,
    evenIfReadOnly: true,
  }),
  'handoff.writtenFiles': query({
    summary:
      'List the session files that Afterword wrote with what a selection, a text or a folder would erase.',
    input: WrittenQuery,
    output: returns<WrittenFile[]>(),
    callers: OWNER,
    on: 'writer',
  }),
  'handoff.removeWritten': command({
    summary: 'Remove session files that Afterword wrote, unless they have changed since they were listed.',
    input: z.object({ files: z.array(z.object({ path: z.string().max(4096), size: z.int() })).max(10_000) }),
    output: returns<Removal>(),
    callers: OWNER,
    evenIfReadOnly: true,
  }),
  'handoff.openTerminal': command({
    summary: 'Open a terminal on a session that `handoff.continue` has given.',
    input: z.object({ sessionId: z.string().max(200) }),
    callers: ['window'],
    evenIfReadOnly: true,
  }),
};
