import type { Caller } from '#shared/api/operation.ts';
import { AfterwordError } from '#shared/errors.ts';
import { startThread } from '../threads/link.ts';
import type { ThreadHandle } from '../threads/link.ts';

/** An operation whose input and caller the dispatcher has checked. */
export interface CheckedCall {
  name: string;
  input: unknown;
  caller: Caller;
}

export interface ReaderMethods {
  ready(): void;
  run(call: CheckedCall): unknown;
}

type ReaderThread = ThreadHandle<ReaderMethods>;

const MOST_READERS = 3;
/** Most queries end sooner than a thread starts, so another is added only once a call has waited this long. */
const PATIENCE_MS = 15;

/** Reader threads that take calls from one queue, so that a slow query never holds up the next one. */
export class ReaderPool {
  readonly #workerData: object;
  readonly #all = new Set<ReaderThread>();
  readonly #idle = new Set<ReaderThread>();
  readonly #waiting: Array<PromiseWithResolvers<ReaderThread>> = [];
  #starting = false;

  constructor(workerData: object) {
    this.#workerData = workerData;
  }

  async run(call: CheckedCall): Promise<unknown> {
    const reader = await this.#take();
    try {
      return await reader.call('run', call);
    } finally {
      this.#release(reader);
    }
  }

  async stop(): Promise<void> {
    this.#rejectWaiting(new AfterwordError('locked', 'The workspace was closed.'));
    await Promise.all([...this.#all].map((reader) => reader.terminate()));
  }

  /** Starts a thread, unless one is starting or there are enough. */
  grow(): void {
    if (this.#starting || this.#all.size === MOST_READERS) return;
    this.#starting = true;
    const reader = startThread<ReaderMethods>('reader', {}, { workerData: this.#workerData });
    this.#all.add(reader);
    void reader.exited.then(() => this.#all.delete(reader));
    reader
      .call('ready')
      .then(
        () => this.#release(reader),
        (error: unknown) => this.#rejectWaiting(error),
      )
      .finally(() => (this.#starting = false));
  }

  async #take(): Promise<ReaderThread> {
    // The oldest thread has the warmest caches.
    const idle = [...this.#all].find((reader) => this.#idle.delete(reader));
    if (idle) return idle;
    const turn = Promise.withResolvers<ReaderThread>();
    this.#waiting.push(turn);
    if (this.#all.size === 0) this.grow();
    const impatience = setInterval(() => this.grow(), PATIENCE_MS);
    return turn.promise.finally(() => clearInterval(impatience));
  }

  #release(reader: ReaderThread): void {
    if (!this.#all.has(reader)) return;
    const next = this.#waiting.shift();
    if (next) next.resolve(reader);
    else this.#idle.add(reader);
  }

  #rejectWaiting(error: unknown): void {
    for (const turn of this.#waiting.splice(0)) turn.reject(error);
  }
}
