export const AGENT_NAMES = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  'gemini-cli': 'Gemini CLI',
  pi: 'pi',
} as const;
export type AgentId = keyof typeof AGENT_NAMES;
export const AGENT_IDS = Object.keys(AGENT_NAMES) as [AgentId, ...AgentId[]];
/** These are always offered. The rest come forward when they are in use. */
export const MAIN_AGENTS: readonly AgentId[] = ['claude-code', 'codex'];

export const SOURCE_NAMES = { ...AGENT_NAMES, assistant: 'Assistant' } as const;
/** An open string: a newer version on another computer may read agents that this one does not know. */
export type Source = string;
export const SOURCE_ID = /^[a-z][a-z\d-]{0,39}$/;
export const SOURCES = Object.keys(SOURCE_NAMES);

export function sourceName(source: Source): string {
  return Object.hasOwn(SOURCE_NAMES, source) ? SOURCE_NAMES[source as keyof typeof SOURCE_NAMES] : source;
}

export function isAgent(source: Source): source is AgentId {
  return Object.hasOwn(AGENT_NAMES, source);
}

export const SECRET_MARK = '[secret removed]';

export const LIMITS = {
  messageCharacters: 50_000,
  titleCharacters: 200,
  projectCharacters: 100,
  stepCharacters: 2_000,
} as const;

export type Role = 'user' | 'assistant' | 'tools';

/** One call in a folded run of tool work: the command line, the path, or else the tool's name. */
export interface ToolStep {
  kind: 'command' | 'edit' | 'read' | 'other';
  detail: string;
}

export interface Message {
  /** Comes from the source record, so it is the same in every fork, re-import and device. */
  id: string;
  role: Role;
  text: string;
  /** ISO 8601. */
  at: string;
  /** Rewound or rolled back in the agent. */
  undone?: true;
  steps?: ToolStep[];
}

export interface ChatSummary {
  id: string;
  source: Source;
  /** The agent's own id. */
  sessionId: string | null;
  title: string;
  /** Where the session started. */
  folder: string | null;
  projectId: string | null;
  project: string | null;
  /** The ids of the private projects that it is kept for. It need not be in one of them. */
  privateTo: string[];
  branch: string | null;
  model: string | null;
  /** The chat that this one was forked or continued from. */
  parentId: string | null;
  /** The computer that first imported it. */
  deviceId: string;
  startedAt: string;
  updatedAt: string;
  messageCount: number;
  pinned: boolean;
  archived: boolean;
  /** Run by a script (`claude -p`, `codex exec`), with nobody watching. */
  unattended: boolean;
  /** Recovered from the prompt log after the transcript was gone. */
  promptsOnly: boolean;
}

export interface Chat extends ChatSummary {
  messages: Message[];
}
