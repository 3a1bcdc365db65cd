import type { AgentId } from '#shared/model.ts';
import type { Machine } from '../platform/workspace/paths.ts';
import type { Continuing } from './continuing.ts';
import type { MemorySource } from './memory-source.ts';
import type { SessionStore } from './sessions.ts';
import type { Sharing } from './sharing.ts';

/**
 * All that Afterword knows about one agent. A root is a folder laid out as the agent lays out its own, and an
 * address is a path under a root, with forward slashes.
 */
export interface Agent {
  id: AgentId;
  /** Raise it to have the sessions that still exist read again. The ids of messages must not change. */
  parserVersion: number;
  /** For a session that is listed under its file's name: as much of its id as that has. Letters, digits and dashes only. */
  startOfLostId?(listedId: string): string | undefined;
  /** For a session that does not name its folder: the test by which that is known among others. */
  folderTestOf?: (file: string) => (folder: string) => boolean;
  /** Where the agent keeps its files, whether or not it is installed. */
  defaultRoot(machine: Machine): string;
  /** The environment variable that moves them. */
  rootVariable: string;
  /** What that variable holds for a root, if not the root itself. */
  variableFor?(root: string): string;
  /** Where its maker's desktop app may keep sessions. They are offered, and read only once the user adds them. */
  desktopAppRoots?(machine: Machine): string[];
  /** What to watch besides the root: the addresses of the folders that hold sessions, or lead to them. */
  sessionFolders: RegExp;
  open(roots: string[]): SessionStore;
  /** For an agent whose log of prompts outlives its sessions. */
  loggedPrompts?(roots: string[]): LoggedPrompt[];
  /** For an agent whose plan is a reply like any other: the prompt that it sends when the user accepts one. */
  acceptsPlanWith?: string;
  /** What it records as the branch where there is none. */
  noBranch?: string;
  memory?: MemorySource;
  sharing?: Sharing;
  continuing: Continuing;
}

export function settingsVariableOf({ sharing, rootVariable }: Agent): string {
  return sharing?.settingsVariable ?? rootVariable;
}

export interface LoggedPrompt {
  sessionId: string;
  folder: string | undefined;
  at: number;
  text: string;
}
