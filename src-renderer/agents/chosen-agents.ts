import { create } from 'zustand';
import type { AgentSettings } from '#shared/api/import.ts';
import { MAIN_AGENTS } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';

/** The switches that were moved on the first screen. They still count when import is started from Settings. */
const useSwitches = create<Partial<Record<AgentId, boolean>>>(() => ({}));

export function chooseAgent(id: AgentId, isChosen: boolean): void {
  useSwitches.setState({ [id]: isChosen });
}

/** The agents to start with: those that are found, or the main ones if none is, unless the user has said otherwise. */
export function useChosenAgents(agents: AgentSettings[]): AgentId[] {
  const switches = useSwitches();
  const anyFound = agents.some(({ found }) => found);
  return agents
    .filter(({ id, found }) => switches[id] ?? (anyFound ? found : MAIN_AGENTS.includes(id)))
    .map(({ id }) => id);
}
