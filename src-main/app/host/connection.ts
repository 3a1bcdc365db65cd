import { setTimeout as sleep } from 'node:timers/promises';
import type { HostRole } from '#shared/api/host.ts';
import { rpcClient, typed } from '#shared/api/rpc.ts';
import type { Invoke, RpcRequest, RpcResponse } from '#shared/api/rpc.ts';
import { AfterwordError } from '#shared/errors.ts';
import { startBackgroundHost } from '../../platform/host/background.ts';
import { post } from '../../platform/host/socket-client.ts';
import { workspacePaths } from '../../platform/workspace/paths.ts';
import type { Host } from './host.ts';

const RETRY_MS = 20;
const LONGEST_WAIT_MS = 60_000;

class NoHost extends Error {}

type LocalCaller = 'window' | 'cli' | 'agent';

/**
 * A door's way to the core. It uses whichever process is hosting; when none is, this process takes over in
 * the given role or, given `elsewhere`, starts a background host.
 */
export class HostConnection {
  readonly #paths = workspacePaths();
  readonly #caller: LocalCaller;
  readonly #role: HostRole | 'elsewhere';
  readonly #remote = rpcClient((request) => this.#send(request));
  #host: Host | undefined;
  #attempt: Promise<void> | undefined;
  /** Lets our host open a workspace that the one before it had unlocked. */
  #ticket: string | undefined;
  #closed = false;

  constructor(caller: LocalCaller, role: HostRole | 'elsewhere') {
    this.#caller = caller;
    this.#role = role;
  }

  readonly invoke: Invoke = async (name, input) => {
    for (const deadline = Date.now() + LONGEST_WAIT_MS; Date.now() < deadline && !this.#closed;) {
      if (this.host) return this.host.invokeAs(this.#caller)(name, input);
      try {
        return await this.#remote(name, input);
      } catch (error) {
        if (!(error instanceof NoHost)) throw error;
      }
      await this.#tryToHost();
      if (!this.host) await sleep(RETRY_MS);
    }
    throw new AfterwordError(
      'unavailable',
      `Another Afterword process holds ${this.#paths.root} and does not answer.`,
    );
  };

  readonly call = typed(this.invoke);

  /** The host in this process, if there is one. */
  get host(): Host | undefined {
    return this.#host?.running ? this.#host : undefined;
  }

  /** Becomes the host once any temporary one has left. False if the app or `serve` is hosting. */
  async takeOver(): Promise<boolean> {
    while (!this.#closed) {
      await this.#tryToHost();
      if (this.host) break;
      this.#ticket = (await this.call('security.ticket').catch(() => null)) ?? this.#ticket;
      const { leaving } = await this.call('host.handOver').catch(() => ({ leaving: true }));
      if (!leaving) break;
      await sleep(RETRY_MS);
    }
    return this.host !== undefined;
  }

  /** Stops this process's host. A temporary one first finishes what its clients have asked for. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#attempt?.catch(() => {});
    if (!this.#host) return;
    const { leaving } = await typed(this.#host.invokeAs('cli'))('host.handOver');
    await (leaving ? this.#host.stopped : this.#host.stop());
  }

  async #send(request: RpcRequest): Promise<RpcResponse> {
    const answer = await post(this.#paths.socket, `/rpc/${this.#caller}`, JSON.stringify(request));
    if (answer === undefined) throw new NoHost();
    return JSON.parse(answer) as RpcResponse;
  }

  #tryToHost(): Promise<void> {
    return (this.#attempt ??= this.#findHost().finally(() => (this.#attempt = undefined)));
  }

  async #findHost(): Promise<void> {
    if (this.host || this.#closed) return;
    if (this.#role === 'elsewhere') return startBackgroundHost();
    await this.#host?.stopped;
    const { tryToHost } = await import('./host.ts');
    this.#host = await tryToHost(this.#paths, this.#role, this.#ticket);
  }
}
