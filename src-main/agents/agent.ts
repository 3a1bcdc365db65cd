import type { AgentId } from '#shared/model.ts';
import type { MemorySource } from '../notes/memory-source.ts';
import type { Machine } from '../workspace/paths.ts';

/** All that Afterword knows about one agent. */
export interface Agent {
  id: AgentId;
  /** Where the agent keeps its files, whether or not it is installed. */
  defaultRoot(machine: Machine): string;
  memory: MemorySource;
}

/** A folder laid out as the agent lays out its own. */
export interface AgentRoot {
  agent: Agent;
  folder: string;
}
