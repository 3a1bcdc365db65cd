import type { AgentSettings } from '#shared/api/import.ts';
import { AGENT_NAMES } from '#shared/model.ts';

export function missingFolders({ id, folders }: AgentSettings): string[] {
  return folders
    .filter(({ found }) => !found)
    .map((folder) => `${AGENT_NAMES[id]}'s folder ${folder.path} is not on this computer.`);
}
