import { z } from 'zod';
import { IMPORT_WINDOWS, KEEPS } from '../import-labels.ts';
import type { ImportWindow, Keep, SkipReason } from '../import-labels.ts';
import type { AgentId } from '../model.ts';
import { Agent, AnyPath, ChatReference, ProjectName } from './fields.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';

export interface AgentSettings {
  id: AgentId;
  enabled: boolean;
  window: ImportWindow;
  keep: Keep;
  /** The errors and diffs that are stored, which switching `keep` back does not erase. */
  kept: { steps: number; characters: number };
  /** "Project for sessions": where a chat goes when no folder link decides. */
  project: { id: string; name: string } | null;
  /** Null for an agent that keeps no prompt log. */
  rescue: boolean | null;
  /** Whether it keeps memory files, which become notes. */
  hasMemory: boolean;
  /** Whether it can use the shared memory. */
  connectable: boolean;
  /** Whether any of its folders exists. */
  found: boolean;
  /** The agent's own folder first, then those that the user added. */
  folders: { path: string; added: boolean; found: boolean }[];
  /** Where its maker's desktop app keeps sessions on this computer, unless that has been added. */
  offeredFolders: string[];
}

/** The agent's folder that was meant, which may lie inside or above the one that was named. */
export interface AddedFolder {
  folder: string;
  sessions: number;
}

export interface SessionCounts {
  /** How many saved sessions each window covers. */
  windows: Record<ImportWindow, number>;
  /** How many swept sessions the prompt log could bring back, in each window. */
  rescuable: Record<ImportWindow, number>;
}

export interface ImportStatus {
  waiting: number;
  /** Sessions read since nothing was waiting, so progress is `done / (done + waiting)`. */
  done: number;
  /** Looking through the agents' folders. */
  scanning: boolean;
  /** Completes the sentence "Import is paused while …". */
  pausedWhile: string | null;
}

export interface ImportProblem {
  /** A session file or a folder. */
  path: string;
  kind: 'unreadable' | 'damaged' | 'too-large' | 'new-format' | 'not-watched';
  /** A sentence for people. */
  cause: string;
}

export interface AgentHealth {
  id: AgentId;
  enabled: boolean;
  /** Sessions on disk at the last look: the sum of those imported, skipped, unreadable and waiting. 0 while off. */
  found: number;
  imported: number;
  unreadable: number;
  waiting: number;
  rescued: number;
  skipped: Record<SkipReason, number>;
  /** Records of kinds that this version does not know, and passed over. */
  unknownRecords: number;
  problems: ImportProblem[];
  /** ISO 8601. */
  lastReadAt: string | null;
}

export interface ImportReport {
  /** The sessions that were new or had changed, newest first. A dry run only lists them. */
  sessions: { agent: AgentId; file: string }[];
  newChats: number;
  newMessages: number;
  problems: ImportProblem[];
}

const AgentFolder = z.object({ agent: Agent, folder: AnyPath });

export const importOperations = {
  'agents.list': query({
    summary: "Read each agent's settings, and say whether it is on this computer.",
    input: z.object({}),
    output: returns<AgentSettings[]>(),
    callers: OWNER,
  }),
  'agents.count': query({
    summary: 'Count the sessions that each window covers. The agent need not be switched on.',
    input: z.object({ agent: Agent }),
    output: returns<SessionCounts>(),
    callers: OWNER,
    on: 'writer',
  }),
  'agents.configure': command({
    summary: 'Change the settings that are given. A project is named, and created if need be.',
    input: z.object({
      agents: z.array(Agent).min(1),
      enabled: z.boolean().optional(),
      window: z.enum(IMPORT_WINDOWS).optional(),
      project: ProjectName.nullable().optional(),
      rescue: z.boolean().optional(),
      keep: z.enum(KEEPS).optional(),
    }),
    callers: OWNER,
  }),
  'agents.addFolder': command({
    summary: 'Also import from another folder of an agent, such as a second profile.',
    input: AgentFolder,
    output: returns<AddedFolder>(),
    callers: OWNER,
  }),
  'agents.removeFolder': command({
    summary: 'Stop importing from an added folder. Its chats stay.',
    input: AgentFolder,
    callers: OWNER,
  }),
  'import.run': command({
    summary: 'Make one pass over the enabled agents, and answer when all of it is searchable.',
    input: z.object({ recheck: z.boolean().default(false), dryRun: z.boolean().default(false) }),
    output: returns<ImportReport>(),
    callers: OWNER,
  }),
  'import.session': command({
    summary: "Read what is new in one session now, if the agent's settings cover it.",
    // A hook knows the file. Without one, the session is looked for in the agent's folders.
    input: z.object({
      agent: Agent,
      sessionId: z.string().min(1).max(200),
      file: z.string().nullish(),
      withOpenTurn: z.boolean().optional(),
    }),
    callers: OWNER,
  }),
  'import.status': query({
    summary: 'Say how many sessions are waiting to be imported.',
    input: z.object({}),
    output: returns<ImportStatus>(),
    callers: OWNER_ANYWHERE,
    on: 'writer',
  }),
  'import.health': query({
    summary: 'Say for each agent what was found, imported and skipped, and what went wrong.',
    input: z.object({}),
    output: returns<AgentHealth[]>(),
    callers: OWNER,
    on: 'writer',
  }),
  'import.sources': query({
    summary: "List the agent's files that a chat was read from on this computer and that still exist.",
    input: z.object({ chat: ChatReference }),
    output: returns<string[]>(),
    callers: OWNER,
  }),
};
