import { z } from 'zod';
import type { AgentId, Role, Source } from '../model.ts';
import { RECALL_SCOPES } from '../recall-scopes.ts';
import type { RecallScope } from '../recall-scopes.ts';
import { Agent, AnyPath, ChatReference, Id } from './fields.ts';
import { Asker, memoryOperations } from './memory.ts';
import type { Note } from './notes.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';
import { OwnText } from './rules.ts';

export interface AgentConnection {
  agent: AgentId;
  /** `broken`: it was connected, and some of our entries are now missing, outdated or unreadable. */
  state: 'off' | 'connected' | 'unapproved' | 'switched-off' | 'broken';
  /** What is left for the user to do. */
  step: string | null;
  scope: RecallScope;
  /** The agent's latest prompt since this host started. `trouble` says why it had to go without memory. */
  lastPrompt: { at: string; trouble: string | null } | null;
}

export interface SettingsChange {
  file: string;
  /** The hunks of a unified diff. */
  diff: string;
  /** What Afterword may change in it later, unasked. */
  later?: string | undefined;
}

export interface ConnectionLink {
  name: string;
  /** Null when it works. */
  fault: string | null;
}

/** A stretch of a message or note, by its offsets in the text as one line. */
export const Excerpt = z.object({ id: z.string(), start: z.int(), end: z.int() });
export type Excerpt = z.output<typeof Excerpt>;

export interface Recollection {
  /** For the model. Empty when there is nothing to recall. */
  context: string;
  /** Each is a note, or a prompt and its reply. */
  passages: Excerpt[][];
}

const Occasion = z.enum(['start', 'resume', 'compaction', 'prompt']);
export type Occasion = z.output<typeof Occasion>;

export interface SessionContext extends Recollection {
  /** What it holds, for the line in the agent's terminal: "2 rules". */
  named: string[];
  /** It makes up for a compaction. */
  isRecap: boolean;
}

export interface RecalledPassage {
  /** Null for a note. */
  chatId: string | null;
  title: string;
  source: Source;
  project: string;
  /** ISO 8601. */
  at: string;
  lines: { id: string; role: Role | 'note'; text: string }[];
  neverAgain: boolean;
}

/** A message or note that the user has marked as outdated. */
export interface Outdated {
  /** When, in ISO 8601. */
  at: string;
  /** Null if the user did not say, has deleted that, or keeps it from whoever asks. */
  holdsNow: Note | null;
}

const Ids = z.array(Id).min(1).max(1000);

const Target = z.object({
  agent: Agent,
  /** The folder that the agent's variable names, or null if it is not set. Left out: where it was last connected. */
  root: AnyPath.nullish(),
});

export const recallOperations = {
  ...memoryOperations,
  'recall.connection': query({
    summary: 'Say whether an agent uses the shared memory.',
    input: z.object({ agent: Agent }),
    output: returns<AgentConnection>(),
    callers: OWNER,
    on: 'host',
  }),
  'recall.preview': query({
    summary: "Show what connecting or disconnecting would change in the agent's settings.",
    input: Target.extend({ action: z.enum(['connect', 'disconnect']) }),
    output: returns<SettingsChange[]>(),
    callers: OWNER,
    on: 'host',
  }),
  'recall.connect': command({
    summary: 'Install or repair the hooks and the MCP server. The scope stays as it is, unless given.',
    input: Target.extend({ scope: z.enum(RECALL_SCOPES).optional() }),
    callers: OWNER,
    on: 'host',
  }),
  'recall.disconnect': command({
    summary: 'Remove the hooks and the MCP server, wherever they were installed for this agent.',
    input: Target,
    callers: OWNER,
    on: 'host',
  }),
  'recall.setScope': command({
    summary: "Change what a connected agent may recall. The agent's settings stay as they are.",
    input: z.object({ agent: Agent, scope: z.enum(RECALL_SCOPES) }),
    callers: OWNER,
    on: 'host',
  }),
  'recall.test': query({
    summary: 'Try each link between an agent and the workspace.',
    input: z.object({ agent: Agent }),
    output: returns<ConnectionLink[]>(),
    callers: OWNER,
    on: 'host',
  }),
  'recall.forPrompt': query({
    summary: 'Choose what a prompt is given. `unrecorded` are ids given to its session and not yet stored.',
    input: z.object({ asker: Asker, prompt: z.string(), unrecorded: z.array(z.string()) }),
    output: returns<Recollection>(),
    callers: [],
  }),
  'recall.forSession': query({
    summary:
      "Give a session the user's rules that it lacks, with a briefing at its start or a recap after a compaction.",
    input: z.object({
      asker: Asker,
      occasion: Occasion,
      compactedAt: z.number().optional(),
      unrecorded: z.array(z.string()),
    }),
    output: returns<SessionContext>(),
    callers: [],
  }),
  'recall.forFailure': query({
    summary: 'Say what got a failed command to work when its error was met before.',
    input: z.object({
      asker: Asker,
      command: z.string().default(''),
      output: z.string().default(''),
      unrecorded: z.array(z.string()),
    }),
    output: returns<Recollection>(),
    callers: [],
  }),
  'recall.record': command({
    summary: 'Store what a session was given.',
    input: z.object({
      sessionId: z.string(),
      at: z.int(),
      passages: z.array(z.array(Excerpt)),
      isRecap: z.boolean(),
    }),
    callers: [],
  }),
  'recall.oweRecap': command({
    summary: 'Store that a session was compacted, and has yet to be given a recap.',
    input: z.object({ sessionId: z.string(), at: z.int() }),
    callers: [],
  }),
  'recall.given': query({
    summary: "List what a chat's prompts were given, by the id of each prompt.",
    input: z.object({ chat: ChatReference }),
    output: returns<Record<string, RecalledPassage[]>>(),
    callers: OWNER,
  }),
  'recall.withheld': query({
    summary: 'List the messages and notes that are never recalled.',
    input: z.object({}),
    output: returns<RecalledPassage[]>(),
    callers: OWNER,
  }),
  'recall.outdated': query({
    summary: 'List the messages and notes that are marked as outdated, the latest mark first.',
    input: z.object({}),
    output: returns<(Outdated & { id: string })[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'recall.markOutdated': command({
    summary: 'Mark the messages of a passage, or a note, as outdated. What holds now is saved as a note.',
    input: z.object({ ids: Ids, holdsNow: OwnText.optional() }),
    callers: OWNER,
  }),
  'recall.unmarkOutdated': command({
    summary: 'Take that mark off, and erase the note that said what holds now.',
    input: z.object({ ids: Ids }),
    callers: OWNER,
  }),
  'recall.withhold': command({
    summary: 'Keep messages or notes from the agents for good, or undo that.',
    input: z.object({ ids: Ids, withheld: z.boolean() }),
    callers: OWNER,
  }),
};
