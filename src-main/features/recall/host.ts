import type { recallOperations } from '#shared/api/recall.ts';
import { AGENT_IDS } from '#shared/model.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import type { HostContext } from '../contract/context.ts';
import type { Feature } from '../contract/feature.ts';
import { refreshRelay } from './connecting/relay.ts';
import { HOOK_ROUTE } from './hook-protocol.ts';
import { Hooks } from './hooks.ts';

/** The hook that started this host comes first. */
const FOLLOW_AFTER_MS = 2_000;
const FOLLOW_EVERY_MS = 60 * 60_000;

// It brings every agent's code, which the window need not wait for.
const connecting = () => import('./connecting/connect.ts');

export function recallHost(host: HostContext): Feature<typeof recallOperations, 'host'> {
  const { paths, routes, lifetime } = host;
  const hooks = new Hooks(host);
  routes[HOOK_ROUTE] = (body, query) => lifetime.busyWith(() => hooks.answer(body, query));
  let timer: NodeJS.Timeout | undefined;

  async function followVersions(): Promise<void> {
    timer = setTimeout(() => void followVersions(), FOLLOW_EVERY_MS).unref();
    for (const agent of AGENT_IDS)
      await import('./connecting/later-hook.ts')
        .then(({ followVersion }) => followVersion(paths, agent))
        .catch((error: unknown) => logFailure("following an agent's version", error));
  }

  return {
    handlers: {
      'recall.connection': async ({ agent }) => ({
        ...(await (await connecting()).readState(paths, agent)),
        lastPrompt: hooks.lastPrompts.get(agent) ?? null,
      }),
      'recall.preview': async (target) => (await connecting()).preview(paths, target),
      'recall.connect': async (target) => (await connecting()).connect(paths, target),
      'recall.disconnect': async (target) => (await connecting()).disconnect(paths, target),
      'recall.setScope': async ({ agent, scope }) => (await connecting()).setScope(paths, agent, scope),
      'recall.test': async ({ agent }) => (await import('./connecting/try-links.ts')).tryLinks(host, agent),
    },
    start() {
      refreshRelay(paths);
      timer = setTimeout(() => void followVersions(), FOLLOW_AFTER_MS).unref();
    },
    stop: () => clearTimeout(timer),
  };
}
