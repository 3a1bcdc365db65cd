import { setTimeout as sleep } from 'node:timers/promises';
import type { HostRole } from '#shared/api/host.ts';
import { buildStamp } from '../launcher/own-command.ts';

const BACKGROUND_IDLE_MS = 15 * 60_000;
const LOOK_FOR_UPDATE_MS = 2_000;
const GRACE_MS = 2_000;

/** Decides when a host leaves. The app and `serve` stay until told; the others give way to them. */
export class Lifetime {
  /** Keeps a background host from leaving merely because it is idle. */
  staysWhenIdle = false;

  readonly #role: HostRole;
  readonly #end = Promise.withResolvers<void>();
  readonly #hurry = Promise.withResolvers<void>();
  readonly #work = new Set<Promise<unknown>>();
  readonly #idleTimer: NodeJS.Timeout | undefined;
  #running = true;
  #leaving = false;

  constructor(role: HostRole) {
    this.#role = role;
    if (role === 'background') {
      this.#idleTimer = setInterval(
        () => this.staysWhenIdle || this.leaveWhenIdle(),
        BACKGROUND_IDLE_MS,
      ).unref();
      // It would go on with half of its code gone, and nobody sees it to restart it. The next hook starts the new one.
      const build = buildStamp();
      const looking = setInterval(
        () => buildStamp() === build || this.leaveWhenIdle(),
        LOOK_FOR_UPDATE_MS,
      ).unref();
      void this.ended.then(() => clearInterval(looking));
    }
  }

  get running(): boolean {
    return this.#running;
  }

  get ended(): Promise<void> {
    return this.#end.promise;
  }

  async busyWith<Result>(begin: () => Promise<Result>): Promise<Result> {
    const work = begin();
    this.#work.add(work);
    try {
      return await work;
    } finally {
      this.#work.delete(work);
      this.#idleTimer?.refresh();
      this.#endIfDue();
    }
  }

  leaveWhenIdle(): boolean {
    this.#leaving = this.#role === 'background' || this.#role === 'command';
    this.#endIfDue();
    return this.#leaving;
  }

  stop(): void {
    this.#finish();
    this.#hurry.resolve();
  }

  /** Lets calls under way finish. After `stop` they get only a moment: even an import is safe to cut short. */
  async drained(socketClosed: Promise<void>): Promise<void> {
    const outOfTime = this.#hurry.promise.then(() => sleep(GRACE_MS, undefined, { ref: false }));
    await Promise.race([Promise.allSettled([socketClosed, ...this.#work]), outOfTime]);
  }

  #finish(): void {
    this.#running = false;
    clearInterval(this.#idleTimer);
    this.#end.resolve();
  }

  #endIfDue(): void {
    if (this.#leaving && this.#work.size === 0) this.#finish();
  }
}
