import fs from 'node:fs';
import { structuredPatch } from 'diff';
import type { AgentConnection, SettingsChange } from '#shared/api/recall.ts';
import { AfterwordError, messageOf } from '#shared/errors.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import type { RecallScope } from '#shared/recall-scopes.ts';
import { writeLauncher } from '../../../platform/launcher/launcher.ts';
import type { WorkspacePaths } from '../../../platform/workspace/paths.ts';
import { writeConnection } from '../connections.ts';
import { connectionOf, fullPlan, NEVER_CONNECTED, plan, rootsOf } from './plan.ts';
import type { Action, Target } from './plan.ts';
import { relayPath, writeRelay } from './relay.ts';

export async function preview(
  paths: WorkspacePaths,
  target: Target & { action: Action },
): Promise<SettingsChange[]> {
  const { draft, editor } = await fullPlan(paths, target.action, target);
  const later = target.action === 'connect' ? editor.laterHook?.notice : undefined;
  return draft.changes.map(({ file, before, after }, index) => ({
    file,
    later: index === 0 ? later : undefined,
    diff: diffOf(before ?? '', after ?? ''),
  }));
}

/** With no lines of context: the neighbours of our entries may hold keys. */
function diffOf(before: string, after: string): string {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: 0 });
  return hunks
    .flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines])
    .filter((line) => !line.startsWith('\\'))
    .join('\n')
    .replaceAll('\r', '');
}

export async function connect(
  paths: WorkspacePaths,
  target: Target & { scope?: RecallScope | undefined },
): Promise<void> {
  const { draft, roots, scope, knewLaterHook } = await fullPlan(paths, 'connect', target);
  draft.checkWritable();
  writeLauncher(paths);
  writeRelay(paths);
  // Written first, so that no hook runs before its scope is known, and a half-saved change can be undone.
  writeConnection(paths, target.agent, {
    scope: target.scope ?? scope,
    roots,
    knewLaterHook,
    blanks: draft.blanks,
  });
  draft.save();
}

export async function disconnect(paths: WorkspacePaths, target: Target): Promise<void> {
  const connection = connectionOf(paths, target.agent);
  // Silenced first, whatever state its settings are in.
  writeConnection(paths, target.agent, { ...connection, roots: [], leftovers: rootsOf(connection) });
  try {
    const { draft } = await plan(paths, 'disconnect', target);
    draft.checkWritable();
    draft.save();
  } catch (error) {
    throw new AfterwordError(
      'failed',
      `${AGENT_NAMES[target.agent]} recalls nothing any more, but its settings are unchanged. ${messageOf(error)}`,
    );
  }
  writeConnection(paths, target.agent, { ...NEVER_CONNECTED, scope: connection.scope });
}

export function setScope(paths: WorkspacePaths, agent: AgentId, scope: RecallScope): void {
  const connection = connectionOf(paths, agent);
  if (connection.roots.length === 0)
    throw new AfterwordError('conflict', `${AGENT_NAMES[agent]} is not connected.`);
  writeConnection(paths, agent, { ...connection, scope });
}

/** Goes by the agent's own files, which the user or the agent may have changed. */
export async function readState(
  paths: WorkspacePaths,
  agent: AgentId,
): Promise<Omit<AgentConnection, 'lastPrompt'>> {
  const { scope, roots, leftovers } = connectionOf(paths, agent);
  if (roots.length === 0) {
    const step = leftovers?.length
      ? `Afterword's entries are still in ${AGENT_NAMES[agent]}'s settings, and get no answers.`
      : null;
    return { agent, scope, state: 'off', step };
  }
  const broken = (step: string) => ({ agent, scope, state: 'broken', step }) as const;
  try {
    const { editor, draft, installation } = await plan(paths, 'connect', { agent });
    const lacking = draft.changes.map(({ file }) => file).join(' and ');
    if (lacking) return broken(`Afterword's entries in ${lacking} are missing or changed. Connect again.`);
    const missing = [paths.launcher, relayPath(process.platform, paths)].find((file) => !fs.existsSync(file));
    if (missing) return broken(`${missing} is missing. Connect again.`);
    const { kind = 'connected', step = null } = editor.obstacle(draft, installation) ?? {};
    return { agent, scope, state: kind, step };
  } catch (error) {
    return broken(messageOf(error));
  }
}
