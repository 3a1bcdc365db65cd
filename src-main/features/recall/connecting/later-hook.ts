import type { AgentId } from '#shared/model.ts';
import { Draft } from '../../../agents/settings/draft.ts';
import type { WorkspacePaths } from '../../../platform/workspace/paths.ts';
import { writeConnection } from '../connections.ts';
import { connectionOf, plan } from './plan.ts';

/**
 * Adds an agent's later hook once its version has come to know it, and takes it out if an older version is back, as
 * the preview said. One that the user has removed stays out, and a connection is not repaired.
 */
export async function followVersion(paths: WorkspacePaths, agent: AgentId): Promise<void> {
  const isFollowed = () => {
    const { roots, knewLaterHook } = connectionOf(paths, agent);
    return roots.length > 0 && knewLaterHook !== undefined;
  };
  if (!isFollowed()) return;
  const { editor, installation } = await plan(paths, 'connect', { agent });
  const isKnown = await editor.laterHook?.isKnown(installation);
  // Planned again, as the settings may have changed meanwhile.
  const isWhole = (await plan(paths, 'connect', { agent })).draft.changes.length === 0;
  const connection = connectionOf(paths, agent);
  if (!isFollowed() || isKnown === undefined || isKnown === connection.knewLaterHook) return;
  if (isKnown && !isWhole) return;
  const draft = new Draft(connection.blanks);
  editor.laterHook?.set(draft, installation, isKnown);
  // The user has taken it out. It goes on counting as added, and so is never added again.
  if (!isKnown && draft.changes.length === 0) return;
  draft.checkWritable();
  draft.save();
  writeConnection(paths, agent, { ...connection, knewLaterHook: isKnown, blanks: draft.blanks });
}
