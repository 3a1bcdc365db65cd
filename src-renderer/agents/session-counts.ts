import type { AgentId } from '#shared/model.ts';
import { useOperation } from '../client/operations.ts';

const RECOUNT_MS = 4_000;

/** Sessions come and go with no change to the workspace, so this goes by the clock. */
export function useSessionCounts(agent: AgentId, enabled = true) {
  return useOperation('agents.count', { agent }, { live: false, everyMs: RECOUNT_MS, enabled });
}
