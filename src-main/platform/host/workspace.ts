import type { HostRole, WorkspaceState } from '#shared/api/host.ts';
import type { Caller, Operation } from '#shared/api/operation.ts';
import { typed } from '#shared/api/rpc.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { StorageFault } from '#shared/storage-fault.ts';
import { resolveProxy } from '../network/system-proxy.ts';
import { startThread } from '../threads/link.ts';
import type { ThreadHandle } from '../threads/link.ts';
import { createQueue } from '../threads/queue.ts';
import { adjustReserve, hasRoom } from '../workspace/disk.ts';
import { logFailure } from '../workspace/log.ts';
import type { WorkspacePaths } from '../workspace/paths.ts';
import { isSealed, setSeal } from '../workspace/seal.ts';
import { FAULTS, refusal, storageFault, unstarted } from '../workspace/storage-faults.ts';
import { checkTables } from './check-tables.ts';
import { ReaderPool } from './reader-pool.ts';
import type { CheckedCall, ReaderHostMethods } from './reader-pool.ts';

export interface ThreadData {
  paths: WorkspacePaths;
  key: Uint8Array;
  role: HostRole;
  /** Shared memory, set when any thread finds damage, so that the writer stops at once. */
  halted: Uint8Array;
}

/** What the writer thread may ask of the host. */
export interface HostMethods {
  dispatch(call: { name: string; input: unknown; caller: Caller }): Promise<unknown>;
  announce(): void;
  reportFault(fault: StorageFault): void;
  /** How far the upgrade of an older workspace has come, from 0 to 1. */
  reportUpgrade(fraction: number): void;
  /** The readers close their files, so that those can be replaced, and wait until they are resumed. */
  holdReaders(): Promise<void>;
  resumeReaders(): void;
  resolveProxy(url: string): Promise<string>;
}

export interface WriterMethods {
  open(): Promise<void>;
  start(): void;
  run(call: CheckedCall): unknown;
  stop(): Promise<void>;
}

interface Threads {
  writer: ThreadHandle<WriterMethods>;
  readers: ReaderPool;
  halted: Uint8Array;
  /** Whether the database is known to be whole. */
  verified: boolean;
}

interface Options extends Pick<HostMethods, 'dispatch' | 'announce'> {
  paths: WorkspacePaths;
  role: HostRole;
  /** It holds what was searched for, so it is unloaded with the threads. */
  queryModel: ReaderHostMethods & { unload(): Promise<void> };
}

interface Opening extends Pick<HostMethods, 'reportUpgrade'> {
  opened(): void;
}

const LOOK_FOR_ROOM_MS = 10_000;

/** The open database, as the threads that hold it. Locked means that there are none, and no key. */
export class Workspace {
  readonly #options: Options;
  #key: Uint8Array | undefined;
  #threads: Threads | undefined;
  #fault: (StorageFault & { readable: boolean }) | undefined;
  #waitForRoom: NodeJS.Timeout | undefined;
  #upgrade: { fraction: number; ended: Promise<unknown> } | undefined;
  #reopening: PromiseWithResolvers<void> | undefined;
  readonly #upgradeBegan = Promise.withResolvers<void>();

  /** Opening then takes a while, and the host should be there to say so. */
  readonly upgradeBegan = this.#upgradeBegan.promise;

  /** Keeps opening, closing and changes to the keys from overlapping. */
  readonly inTurn = createQueue();

  /** What a caller is told while the workspace is locked. */
  lockedAdvice = 'Unlock it in the app, or run `afterword unlock`.';

  constructor(options: Options) {
    this.#options = options;
  }

  get state(): WorkspaceState {
    if (this.#upgrade) return { state: 'upgrading', fraction: this.#upgrade.fraction };
    if (this.#fault) return { state: 'read-only', ...this.#fault };
    return { state: this.#key ? 'unlocked' : 'locked' };
  }

  get fault(): StorageFault | undefined {
    return this.#fault;
  }

  get key(): Uint8Array | undefined {
    return this.#key;
  }

  /** Whether features do their background work. */
  get isResident(): boolean {
    return this.#options.role !== 'command';
  }

  requireKey(): Uint8Array {
    if (!this.#key) throw this.#whyClosed();
    return this.#key;
  }

  /** A database that cannot be opened is a state, not a failure: the host must run to offer a restore. */
  async open(key: Uint8Array): Promise<void> {
    await this.suspend();
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    const reportUpgrade = (fraction: number) => {
      this.#upgrade = { fraction, ended };
      this.#upgradeBegan.resolve();
      this.#options.announce();
    };
    const opened = () => {
      this.#upgrade = undefined;
      this.#reopening?.resolve();
      end();
    };
    try {
      await this.#startThreads(key, { reportUpgrade, opened });
    } catch (error) {
      const fault = storageFault(error) ?? this.#fault;
      await this.suspend();
      if (!fault) throw error;
      this.refuse(fault, key);
    }
    this.#options.announce();
  }

  /** Declares the workspace unreadable. The key, if there is one, still opens its backups. */
  refuse(fault: StorageFault, key?: Uint8Array): void {
    this.#key = key;
    this.#fault = undefined;
    this.#report(fault);
  }

  /** Opens a read-only workspace afresh, in case the cause has passed. */
  retry(): Promise<void> {
    return this.inTurn(async () => {
      if (this.#key && this.#fault && this.#fault.kind !== 'frozen') await this.open(this.#key);
    });
  }

  /** Calls wait while `work` has the files to itself. It opens the workspace again, which otherwise ends up locked. */
  async whileClosed(work: () => Promise<void>): Promise<void> {
    const reopening = (this.#reopening = Promise.withResolvers());
    try {
      await this.suspend();
      await work();
    } finally {
      if (!this.#threads && !this.#fault) await this.close();
      this.#reopening = undefined;
      reopening.resolve();
    }
  }

  /** Lets go of the files, and leaves the state as it is. */
  async suspend(): Promise<void> {
    clearInterval(this.#waitForRoom);
    const threads = this.#threads;
    if (!threads) return;
    this.#threads = undefined;
    await threads.readers.stop();
    await threads.writer.call('stop').catch(() => {});
    await threads.writer.terminate();
    await this.#options.queryModel.unload();
    setSeal(this.#options.paths, threads.verified);
  }

  async close(): Promise<void> {
    this.#key = this.#fault = undefined;
    this.#options.announce();
    await this.suspend();
  }

  async run(operation: Operation, call: CheckedCall): Promise<unknown> {
    if (this.#upgrade) await this.#upgrade.ended;
    if (this.#reopening) await this.#reopening.promise;
    const threads = this.#threads;
    if (!threads) throw this.#whyClosed();
    if (this.#fault && operation.effect === 'write' && !operation.evenIfReadOnly) throw refusal(this.#fault);
    try {
      return await (operation.on === 'writer' ? threads.writer.call('run', call) : threads.readers.run(call));
    } catch (error) {
      if (storageFault(error) === FAULTS.damaged && this.#threads === threads) this.#report(FAULTS.damaged);
      throw error;
    }
  }

  async #startThreads(key: Uint8Array, { reportUpgrade, opened }: Opening): Promise<void> {
    const { paths, role, dispatch, announce } = this.#options;
    adjustReserve(paths.root);
    const verified = isSealed(paths);
    const workerData: ThreadData = { paths, key, role, halted: new Uint8Array(new SharedArrayBuffer(1)) };
    let faultOnOpening: StorageFault | undefined;
    const reportFault = (fault: StorageFault) =>
      this.#threads === threads ? this.#report(fault) : void (faultOnOpening = fault);
    const readers = new ReaderPool(workerData, this.#options.queryModel);
    const methods: HostMethods = {
      // A writer that is being stopped must not wait for its successor.
      dispatch: (call) =>
        this.#reopening && !this.#threads ? Promise.reject(this.#whyClosed()) : dispatch(call),
      announce,
      reportFault,
      reportUpgrade,
      resolveProxy,
      holdReaders: () => readers.hold(),
      resumeReaders: () => readers.resume(),
    };
    const writer = startThread<WriterMethods>('writer', methods, { workerData });
    const threads = { writer, readers, halted: workerData.halted, verified };
    void writer.exited.then(() =>
      reportFault(writer.startFailure ? unstarted(writer.startFailure) : FAULTS.stopped),
    );
    readers.grow();

    await writer.call('open').finally(() => {
      this.#threads = threads;
      this.#fault = undefined;
      if (faultOnOpening) this.#report(faultOnOpening);
      opened();
    });
    this.#key = key;
    if (this.isResident && !this.#fault) await writer.call('start');
    if (verified) return;
    // A large database takes seconds to check, which the app need not wait for.
    const checked = this.#verify(threads);
    if (!this.isResident) await checked;
  }

  async #verify(threads: Threads): Promise<void> {
    const call = typed((name, input) => this.#options.dispatch({ caller: 'host', name, input }));
    await checkTables((after) => call('workspace.checkTable', { after })).then(
      () => (threads.verified = !threads.halted[0]),
      () => {}, // Damage has been reported by now; after anything else, the next opening checks again.
    );
  }

  #report(fault: StorageFault): void {
    const { paths, announce } = this.#options;
    // A newer Afterword may well look damaged to this one, and must not be set aside for it.
    if (this.#fault?.kind === 'newer' || this.#fault?.kind === 'damaged') return;
    const isForWantOfRoom = fault.kind === 'unwritable' && !hasRoom(paths.root);
    this.#fault = { ...(isForWantOfRoom ? FAULTS.full : fault), readable: this.#threads !== undefined };
    if (fault.kind === 'damaged' && this.#threads) {
      Atomics.store(this.#threads.halted, 0, 1);
      this.#threads.verified = false;
      setSeal(paths, false);
    }
    clearInterval(this.#waitForRoom);
    if (this.#fault.kind === 'full' && this.isResident)
      this.#waitForRoom = setInterval(() => this.#retryIfRoom(), LOOK_FOR_ROOM_MS).unref();
    announce();
  }

  #retryIfRoom(): void {
    if (hasRoom(this.#options.paths.root)) this.retry().catch((error) => logFailure('reopening', error));
  }

  #whyClosed(): AfterwordError {
    if (this.#fault) return refusal(this.#fault);
    return new AfterwordError('locked', `The workspace is locked. ${this.lockedAdvice}`);
  }
}
