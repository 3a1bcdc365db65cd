import { setTimeout as sleep } from 'node:timers/promises';
import type { StoreAddress, SyncProgress, SyncStatus } from '#shared/api/sync.ts';
import { AfterwordError, messageOf } from '#shared/errors.ts';
import { isDeletionPending, whenSettled } from '../../archive/tombstones/tombstones.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { createQueue } from '../../platform/threads/queue.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import type { Writer } from '../contract/feature.ts';
import { account, folderOf, requireAccount } from './account.ts';
import { findDevice } from './devices.ts';
import { makeUpForAllMissing, piecesIn } from './ledger.ts';
import { collectChanges } from './outbox.ts';
import { removePieces } from './push.ts';
import { rotateKey, sendHandovers, tidyFormerFolders } from './rotation.ts';
import { syncOnce } from './round.ts';
import type { SyncSession } from './session.ts';
import { createAccount, joinAccount, reconnect } from './sign-in.ts';
import type { SignIn } from './sign-in.ts';
import { signOut } from './sign-out.ts';
import { NO_OUTCOME, outcome, syncStatus } from './status.ts';
import type { LastRound } from './status.ts';
import { openStore } from './stores/open.ts';
import { hasUncollected, hasUnsent } from './unsent.ts';

const TICK_MS = 500;
const POLL_MS = 3_000;
/** Catches what no pulse announced, such as the work of a device that crashed. */
const THOROUGH_MS = 5 * 60_000;
const LONGEST_PAUSE_MS = 60_000;

type Host = Pick<Writer, 'db' | 'write' | 'announce' | 'importPauses'> & Pick<SyncSession, 'scrubber'>;

/** Runs the steps of sync one at a time, by itself or when asked, and remembers how they went. */
export class Engine {
  readonly #host: Host;
  readonly #openStore: typeof openStore;
  readonly #stop = new AbortController();
  readonly #inTurn = createQueue();
  #requests = new AbortController();
  #progress: SyncProgress | null = null;
  #checkedAt: number | undefined;
  #pulse: string | undefined;
  #nextPoll = 0;
  #nextThorough = 0;
  #pauseMs = 0;

  constructor(host: Host, open = openStore) {
    this.#host = host;
    this.#openStore = open;
  }

  status(): SyncStatus {
    return syncStatus(this.#host.db, this.#progress, this.#checkedAt);
  }

  /** Syncs until stopped or signed out. */
  async keepInStep(): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted && account.read(this.#host.db)) {
      const isDue = Date.now() >= this.#nextPoll || this.#nextPoll - Date.now() > LONGEST_PAUSE_MS;
      // The status says what went wrong.
      if (isDue || (this.#pauseMs === 0 && hasUnsent(this.#host.db))) await this.poll().catch(() => {});
      await sleep(TICK_MS, undefined, { signal }).catch(() => {});
    }
  }

  /** Does not wait for the store, which may be a drive that has hung. No step writes anything after this. */
  stop(): void {
    this.#stop.abort();
    this.#requests.abort();
  }

  /** Costs one request when nothing has changed. */
  poll(): Promise<void> {
    return this.#step((session) => this.#sync(session));
  }

  /** Leaves nothing for later: once it has succeeded, the store has all that this computer has. */
  run(): Promise<void> {
    return this.#step(async (session) => {
      const { db, change } = session;
      await change(() => db.run("UPDATE sync_pieces SET retry_at = 0 WHERE state = 'rejected'"));
      this.#nextThorough = 0;
      await this.#sync(session);
      await change(() => makeUpForAllMissing(db));
      if (hasUnsent(db)) await this.#sync(session);
      await removePieces(session, piecesIn(db, 'lingering'));
      // A poll leaves this to the background, lest it hold up new turns.
      await session.scrubber.finish();
    });
  }

  create(details: SignIn): Promise<string> {
    return this.#signIn(details, (session) => createAccount(session, details));
  }

  join(details: SignIn & { recoveryKey: string }): Promise<void> {
    return this.#signIn(details, (session) => joinAccount(session, details, details.recoveryKey));
  }

  reconnect(place: StoreAddress): Promise<void> {
    this.#dropRequests();
    return this.#step(async (session) => {
      await reconnect(session, place);
      await this.#startAfresh(session, { paused: null });
    }, place);
  }

  removeDevice(reference: string): Promise<string> {
    return this.#step(async (session) => {
      // The new key must reach every device that has joined, so all of them have to be known.
      this.#nextThorough = 0;
      await this.#sync(session);
      const { id } = findDevice(session.db, reference);
      if (id === deviceId.read(session.db)) {
        throw new AfterwordError(
          'conflict',
          'That is this computer. Sign out instead, or remove it from another.',
        );
      }
      const key = await rotateKey(session, id);
      await sendHandovers(session).catch(() => {}); // The key has changed, and must be shown. The next sync retries.
      return key;
    });
  }

  signOut(options: Parameters<typeof signOut>[1]): Promise<void> {
    this.#dropRequests();
    return this.#step(async (session) => {
      const leave = () => signOut(session, options);
      // What was imported after the last sync would be cleared unsent.
      await (options.clear ? session.importPauses.during('this computer signs out', leave) : leave());
      if (options.clear) await session.scrubber.finish();
    });
  }

  /** The way out of a store that has stalled must not wait behind it. Any step can be cut short and run again. */
  #dropRequests(): void {
    this.#stop.signal.throwIfAborted();
    this.#requests.abort(new AfterwordError('conflict', 'The sync gave way to a change of the account.'));
    this.#requests = new AbortController();
  }

  #signIn<Result>(place: StoreAddress, work: (session: SyncSession) => Promise<Result>): Promise<Result> {
    return this.#step(async (session) => {
      const present = account.read(session.db);
      if (present && outcome.read(session.db).paused?.code !== 'wrong-key') {
        throw new AfterwordError(
          'conflict',
          `This computer already syncs with ${present.place.location}. Sign out first.`,
        );
      }
      const result = await work(session);
      this.#checkedAt = undefined;
      await this.#startAfresh(session, NO_OUTCOME);
      return result;
    }, place);
  }

  #startAfresh(session: SyncSession, changes: Partial<LastRound>): Promise<void> {
    this.#nextPoll = this.#nextThorough = this.#pauseMs = 0;
    return this.#note(session, changes);
  }

  async #sync(session: SyncSession): Promise<void> {
    const { db, store } = session;
    try {
      // A revision may have changed nothing that travels.
      if (hasUncollected(db)) await session.change(() => collectChanges(db));
      const pulse = await store.pulse(folderOf(requireAccount(db).key));
      const isThorough = Date.now() >= this.#nextThorough || this.#pauseMs > 0;
      const isRetryDue = db.value('SELECT 1 FROM sync_pieces WHERE retry_at <= ?', Date.now()) !== undefined;
      if (isThorough || isRetryDue || pulse !== this.#pulse || hasUnsent(db)) {
        await syncOnce(session);
        const split = isThorough ? !(await tidyFormerFolders(session)) : outcome.read(db).split;
        await this.#note(session, { syncedAt: Date.now(), paused: null, split });
      }
      if (isThorough) this.#nextThorough = Date.now() + THOROUGH_MS;
      // An empty one is also what a store that has gone would give.
      this.#pulse = pulse || undefined;
      this.#checkedAt = Date.now();
      this.#pauseMs = 0;
    } catch (error) {
      this.#pauseMs = Math.min(this.#pauseMs * 2 || POLL_MS, LONGEST_PAUSE_MS);
      this.#stop.signal.throwIfAborted();
      if (!(error instanceof AfterwordError)) logFailure('sync', error);
      const code = error instanceof AfterwordError ? error.code : 'failed';
      await this.#note(session, { paused: { code, message: messageOf(error) } });
      throw error;
    } finally {
      this.#nextPoll = Date.now() + (this.#pauseMs || POLL_MS);
    }
  }

  #note({ db, change }: SyncSession, changes: Partial<LastRound>): Promise<void> {
    return change(() => outcome.write(db, { ...outcome.read(db), ...changes }));
  }

  #step<Result>(work: (session: SyncSession) => Promise<Result>, place?: StoreAddress): Promise<Result> {
    const { db, importPauses, scrubber } = this.#host;
    const { signal } = this.#requests;
    return this.#inTurn(async () => {
      const store = await this.#openStore(place ?? requireAccount(db).place, signal);
      try {
        return await work({ db, store, importPauses, scrubber, change: this.#change, report: this.#report });
      } finally {
        this.#report(null);
      }
    });
  }

  /** Until a deletion can no longer be undone its rows are gone, but neither they nor their absence may travel. */
  readonly #change = async <Result>(work: () => Result): Promise<Result> => {
    // Checked again in the same tick as the write, as a deletion can begin between any two.
    do await whenSettled(this.#host.db, this.#stop.signal);
    while (isDeletionPending(this.#host.db));
    return this.#host.write(work);
  };

  readonly #report = (progress: SyncProgress | null): void => {
    if (progress === this.#progress) return;
    this.#progress = progress;
    this.#host.announce();
  };
}
