import path from 'node:path';
import { AfterwordError } from '#shared/errors.ts';
import { AGENT_IDS, AGENT_NAMES } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { addressIn } from '../../agents/reading/session-files.ts';
import { agents } from '../../agents/registry.ts';
import { isFolder } from '../../platform/files/checkouts.ts';
import { ancestry } from '../../platform/files/folder-paths.ts';
import { thisMachine } from '../../platform/workspace/paths.ts';

/** The root that someone means who names a folder of an agent, and how many sessions it has. */
export function rootMeantBy(agent: AgentId, given: string): { folder: string; sessions: number } {
  if (!isFolder(given)) throw new AfterwordError('not-found', `There is no folder ${given}.`);
  const folder = path.resolve(given);
  const own = rootWithSessions(agent, folder);
  if (own) return own;
  const inHome = rootInHome(agent, folder);
  if (isFolder(inHome)) return { folder: inHome, sessions: 0 };

  const other = AGENT_IDS.find(
    (id) =>
      id !== agent && (agents[id].defaultRoot(thisMachine()) === folder || rootWithSessions(id, folder)),
  );
  if (!other) return { folder, sessions: 0 };
  const [theirs, ours] = [AGENT_NAMES[other], AGENT_NAMES[agent]];
  throw new AfterwordError(
    'invalid-input',
    `${folder} is a folder of ${theirs}, not of ${ours}. Add it to ${theirs} instead.`,
  );
}

/** The folder may be a home that holds the root, as for WSL, or a folder of sessions inside the root. */
function rootWithSessions(agent: AgentId, folder: string) {
  const above = ancestry(folder).filter((root) =>
    agents[agent].sessionFolders.test(addressIn(root, folder) ?? ''),
  );
  for (const root of [rootInHome(agent, folder), folder, ...above]) {
    const { length: sessions } = agents[agent].open([root]).list().sessions;
    if (sessions > 0) return { folder: root, sessions };
  }
  return undefined;
}

function rootInHome(agent: AgentId, home: string): string {
  return agents[agent].defaultRoot({ ...thisMachine(), env: {}, home });
}
