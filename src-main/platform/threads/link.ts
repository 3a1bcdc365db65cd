import { enableCompileCache } from 'node:module';
import path from 'node:path';
import { parentPort, Worker } from 'node:worker_threads';
import type { WorkerOptions } from 'node:worker_threads';
import { JSONRPCClient, JSONRPCServerAndClient } from 'json-rpc-2.0';
import { rpcClient, rpcServer } from '#shared/api/rpc.ts';
import { AfterwordError, codeOf, messageOf } from '#shared/errors.ts';
import { firstLine } from '#shared/text.ts';
import { logFailure } from '../workspace/log.ts';

// With its usual limits, V8 lets each thread pile up hundreds of megabytes of garbage.
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1536 };

export type Methods<Self> = { [Name in keyof Self]: (input: never) => unknown };

/** Calls a method of the thread at the other end. */
export type Remote<Theirs extends Methods<Theirs>> = <Name extends keyof Theirs & string>(
  method: Name,
  ...input: Parameters<Theirs[Name]>
) => Promise<Awaited<ReturnType<Theirs[Name]>>>;

export interface ThreadHandle<Theirs extends Methods<Theirs>> {
  call: Remote<Theirs>;
  exited: Promise<void>;
  /** Once it has exited: why, if that was before its code had loaded. */
  readonly startFailure?: string | undefined;
  terminate(): Promise<void>;
}

/** Starts one of the thread entries of `scripts/build-main.ts`, and offers it `ours`. */
export function startThread<Theirs extends Methods<Theirs>>(
  entry: string,
  ours: object,
  options: WorkerOptions = {},
): ThreadHandle<Theirs> {
  const worker = new Worker(path.join(import.meta.dirname, `${entry}.cjs`), {
    name: entry,
    resourceLimits: HEAP_LIMITS,
    // Older releases of Node warn when a reader loads their SQLite.
    execArgv: ['--disable-warning=ExperimentalWarning'],
    // A thread uses the cache of compiled code only when its environment names it.
    env: { ...environment(), NODE_COMPILE_CACHE: enableCompileCache().directory },
    ...options,
  });
  const { client, call } = link<Theirs>(worker, ours);
  let startFailure: string | undefined;
  const stopped = () =>
    new AfterwordError('unavailable', startFailure ?? `Afterword's ${entry} thread has stopped.`);
  let hasSpoken = false;
  worker.once('message', () => (hasSpoken = true));
  let running = true;
  worker.on('error', (error) => {
    logFailure(entry, error);
    if (hasSpoken || !isFromLoading(error)) return;
    startFailure = `Afterword's ${entry} thread could not start: ${firstLine(messageOf(error))}.`;
  });
  const exited = new Promise<void>((resolve) => {
    worker.on('exit', () => {
      running = false;
      client.rejectAllPendingRequests(stopped().message);
      resolve();
    });
  });
  return {
    call: (method, ...input) => (running ? call(method, ...input) : Promise.reject(stopped())),
    exited,
    get startFailure() {
      return startFailure;
    },
    terminate: () => worker.terminate().then(() => exited),
  };
}

/** On Windows the main thread finds `Path` as `PATH`, and a thread's copy would not. */
function environment(): NodeJS.ProcessEnv {
  if (process.platform !== 'win32') return process.env;
  return Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name.toUpperCase(), value]));
}

/** Only these are sure to quote nothing but our own code. */
function isFromLoading(error: unknown): boolean {
  const isMissing = ['MODULE_NOT_FOUND', 'ERR_DLOPEN_FAILED'].includes(codeOf(error) ?? '');
  return (
    isMissing ||
    error instanceof ReferenceError ||
    (error instanceof SyntaxError && !error.message.includes('JSON'))
  );
}

/** The other half of `startThread`, for use inside the thread. */
export function linkToParent<Theirs extends Methods<Theirs>>(ours: object): Remote<Theirs> {
  if (!parentPort) throw new Error('This file runs only as a worker thread.');
  return link<Theirs>(parentPort, ours).call;
}

interface Port {
  postMessage(payload: object): unknown;
  on(event: 'message', listener: (payload: unknown) => void): unknown;
}

export function link<Theirs extends Methods<Theirs>>(port: Port, ours: object) {
  const methods = ours as Record<string, (input: unknown) => unknown>;
  const client = new JSONRPCClient((payload: object) => void port.postMessage(payload));
  const peer = new JSONRPCServerAndClient(
    rpcServer(async (method, input) => methods[method]?.(input)),
    client,
  );
  port.on('message', (payload) => void peer.receiveAndSend(payload));
  return { client, call: rpcClient((request) => client.requestAdvanced(request)) as Remote<Theirs> };
}
