import type { HandoffRequest, handoffOperations, Launch } from '#shared/api/handoff.ts';
import { AfterwordError } from '#shared/errors.ts';
import { agents } from '../agents/registry.ts';
import type { Feature, Writer } from '../host/feature.ts';
import { startThread } from '../threads/link.ts';
import { catchUp } from './catch-up.ts';
import type { ConverterMethods } from './converter-thread.ts';

export function handoffWriter(writer: Writer): Feature<typeof handoffOperations, 'writer'> {
  const { paths, key } = writer;
  /** The window names a session, and never a command to run. */
  const launches = new Map<string, Launch>();

  /** On a thread of its own, which takes the session's text with it when it ends. */
  async function convert<Method extends keyof ConverterMethods>(method: Method, request: HandoffRequest) {
    const thread = startThread<ConverterMethods>('handoff', {}, { workerData: { paths, key } });
    try {
      return await thread.call(method, ...([request] as Parameters<ConverterMethods[Method]>));
    } finally {
      await thread.terminate();
    }
  }

  return {
    handlers: {
      'handoff.catchUp': (what) => catchUp(writer, what),
      'handoff.preview': (request) => convert('preview', request),
      async 'handoff.continue'(request) {
        const continuation = await convert('carryOn', request);
        launches.set(continuation.sessionId, continuation.launch);
        return continuation;
      },
      async 'handoff.installed'({ agent }) {
        const { program, installCommand } = agents[agent].continuing;
        const { isInstalled } = await import('./programs.ts');
        return { installed: await isInstalled(program), installCommand };
      },
      async 'handoff.openTerminal'({ sessionId }) {
        const launch = launches.get(sessionId);
        if (!launch) throw new AfterwordError('not-found', 'Continue the chat first.');
        await (await import('./programs.ts')).openTerminal(launch);
      },
    },
  };
}
