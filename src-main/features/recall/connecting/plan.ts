// What connecting or disconnecting an agent would change in its settings. Nothing is written here.
import { AfterwordError } from '#shared/errors.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { settingsVariableOf } from '../../../agents/agent.ts';
import { agents } from '../../../agents/registry.ts';
import { Draft } from '../../../agents/settings/draft.ts';
import type { Installation } from '../../../agents/sharing.ts';
import { thisMachine } from '../../../platform/workspace/paths.ts';
import type { WorkspacePaths } from '../../../platform/workspace/paths.ts';
import { readConnections } from '../connections.ts';
import type { SavedConnection } from '../connections.ts';
import { commandsFor } from './relay.ts';

export type Action = 'connect' | 'disconnect';

export interface Target {
  agent: AgentId;
  root?: string | null | undefined;
}

export const NEVER_CONNECTED: SavedConnection = { scope: 'all', roots: [], blanks: {} };

export const connectionOf = (paths: WorkspacePaths, agent: AgentId) =>
  readConnections(paths)[agent] ?? NEVER_CONNECTED;

export const rootsOf = ({ roots, leftovers = [] }: SavedConnection) => [...leftovers, ...roots];

/** A command names the folder that its own shell does: the host may have been started with another environment. */
function installationAt(paths: WorkspacePaths, agent: AgentId, root: string | null): Installation {
  const env = { [settingsVariableOf(agents[agent])]: root ?? undefined };
  const machine = { ...thisMachine(), env };
  return {
    machine,
    root: agents[agent].defaultRoot(machine),
    ...commandsFor(machine.platform, paths, agent),
  };
}

/** Connecting edits the chosen folder, and disconnecting every one that was ever connected. */
export async function plan(paths: WorkspacePaths, action: Action, { agent, root }: Target) {
  const { sharing } = agents[agent];
  if (!sharing) throw new AfterwordError('invalid-input', `${AGENT_NAMES[agent]} cannot be connected.`);
  const editor = await sharing.editor();
  const connection = connectionOf(paths, agent);
  const known = rootsOf(connection);
  const [usual = process.env[settingsVariableOf(agents[agent])] || null] = known.slice(-1);
  const chosen = root === undefined ? usual : root;
  const roots = [...known.filter((other) => other !== chosen), chosen];
  const draft = new Draft(connection.blanks);
  for (const each of action === 'connect' ? [chosen] : roots)
    editor[action](draft, installationAt(paths, agent, each));
  return {
    editor,
    draft,
    roots,
    installation: installationAt(paths, agent, chosen),
    scope: connection.scope,
  };
}

/** With the later hook put in or taken out, as the agent's version asks. */
export async function fullPlan(paths: WorkspacePaths, action: Action, target: Target) {
  const planned = await plan(paths, action, target);
  const { editor, draft, installation } = planned;
  const knewLaterHook = action === 'connect' ? await editor.laterHook?.isKnown(installation) : undefined;
  if (knewLaterHook !== undefined) editor.laterHook?.set(draft, installation, knewLaterHook);
  // A preview with no change tells of no later one either.
  const isTold = draft.changes.length > 0 || connectionOf(paths, target.agent).knewLaterHook !== undefined;
  return { ...planned, knewLaterHook: isTold ? knewLaterHook : undefined };
}
