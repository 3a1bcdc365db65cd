import type { HostRole } from '#shared/api/host.ts';
import type { Caller } from '#shared/api/operation.ts';
import type { Invoke } from '#shared/api/rpc.ts';
import type { Changes } from '../../platform/host/changes.ts';
import type { Lifetime } from '../../platform/host/lifetime.ts';
import type { Route } from '../../platform/host/socket-server.ts';
import type { Workspace } from '../../platform/host/workspace.ts';
import type { WorkspacePaths } from '../../platform/workspace/paths.ts';

/** What a feature gets on the host's own thread, which also serves the window and so does nothing heavy. */
export interface HostContext {
  paths: WorkspacePaths;
  role: HostRole;
  workspace: Workspace;
  lifetime: Lifetime;
  changes: Changes;
  /** The socket's routes, by path. A feature may add its own. */
  routes: Record<string, Route>;
  invokeAs: (caller: Caller) => Invoke;
}
