import type { WorkspaceState } from '#shared/api/host.ts';
import type { Caller, Operation } from '#shared/api/operation.ts';
import { AfterwordError } from '#shared/errors.ts';
import { startThread } from '../threads/link.ts';
import type { ThreadHandle } from '../threads/link.ts';
import type { WorkspacePaths } from '../workspace/paths.ts';
import type { StorageFault } from '../workspace/storage-faults.ts';
import type { CheckedCall } from './feature.ts';
import { ReaderPool } from './reader-pool.ts';

export interface ThreadData {
  paths: WorkspacePaths;
  key: Uint8Array;
}

/** What the writer thread may ask of the host. */
export interface HostMethods {
  dispatch(call: { name: string; input: unknown; caller: Caller }): Promise<unknown>;
  announce(): void;
  reportFault(fault: StorageFault): void;
}

export interface WriterMethods {
  open(): void;
  start(): void;
  run(call: CheckedCall): unknown;
  stop(): Promise<void>;
}

interface Threads {
  writer: ThreadHandle<WriterMethods>;
  readers: ReaderPool;
  opened: Promise<void>;
}

interface Options extends Omit<HostMethods, 'reportFault'> {
  paths: WorkspacePaths;
  /** Whether features do their background work. */
  resident: boolean;
}

/** The open database, as the threads that hold it. Locked means that there are none. */
export class Workspace {
  readonly #options: Options;
  #threads: Threads | undefined;
  #fault: StorageFault | undefined;

  constructor(options: Options) {
    this.#options = options;
  }

  get state(): WorkspaceState {
    if (!this.#threads) return { state: 'locked' };
    return this.#fault ? { state: 'read-only', ...this.#fault } : { state: 'unlocked' };
  }

  async open(key: Uint8Array): Promise<void> {
    const { paths, resident, dispatch, announce } = this.#options;
    const workerData: ThreadData = { paths, key };
    const methods: HostMethods = {
      dispatch,
      announce,
      reportFault: (fault) => {
        this.#fault = fault;
        announce();
      },
    };
    this.#fault = undefined;
    const writer = startThread<WriterMethods>('writer', methods, { workerData });
    const threads = { writer, readers: new ReaderPool(workerData), opened: writer.call('open') };
    this.#threads = threads;
    if (resident) threads.readers.grow();
    void writer.exited.then(() => {
      if (this.#threads === threads)
        methods.reportFault({ cause: 'Afterword stopped writing after an error.', remedy: 'Restart it.' });
    });
    try {
      await threads.opened;
      if (resident && !this.#fault) await writer.call('start');
    } catch (error) {
      await this.close();
      throw error;
    }
    announce();
  }

  async close(): Promise<void> {
    const threads = this.#threads;
    if (!threads) return;
    this.#threads = undefined;
    this.#options.announce();
    await threads.readers.stop();
    await threads.writer.call('stop').catch(() => {});
    await threads.writer.terminate();
  }

  async run(operation: Operation, call: CheckedCall): Promise<unknown> {
    await this.#threads?.opened;
    const threads = this.#threads;
    if (!threads)
      throw new AfterwordError(
        'locked',
        'The workspace is locked. Unlock it in the app, or run `afterword unlock`.',
      );
    if (this.#fault && operation.effect === 'write' && !operation.evenIfReadOnly) {
      throw new AfterwordError('read-only', `${this.#fault.cause} ${this.#fault.remedy}`);
    }
    return operation.on === 'writer' ? threads.writer.call('run', call) : threads.readers.run(call);
  }
}
