import type { recallOperations } from '#shared/api/recall.ts';
import type { HostContext } from '../contract/context.ts';
import type { Feature } from '../contract/feature.ts';
import { connect, disconnect, preview, readState, refreshRelay, setScope } from './connecting/connect.ts';
import { HOOK_ROUTE } from './hook-protocol.ts';
import { Hooks } from './hooks.ts';

export function recallHost(host: HostContext): Feature<typeof recallOperations, 'host'> {
  const { paths, routes, lifetime } = host;
  const hooks = new Hooks(host);
  routes[HOOK_ROUTE] = (body, query) => lifetime.busyWith(() => hooks.answer(body, query));
  return {
    handlers: {
      'recall.connection': async ({ agent }) => ({
        ...(await readState(paths, agent)),
        lastPrompt: hooks.lastPrompts.get(agent) ?? null,
      }),
      'recall.preview': (target) => preview(paths, target),
      'recall.connect': (target) => connect(paths, target),
      'recall.disconnect': (target) => disconnect(paths, target),
      'recall.setScope': ({ agent, scope }) => setScope(paths, agent, scope),
      'recall.test': async ({ agent }) => (await import('./connecting/test-links.ts')).testLinks(host, agent),
    },
    start: () => refreshRelay(paths),
  };
}
