import { setImmediate as nextTurn } from 'node:timers/promises';
import { AfterwordError } from '#shared/errors.ts';
import type { Session } from '../../agents/agent.ts';
import { totalSize, unreadable } from '../../agents/discovery.ts';
import { lastErasureRevision } from '../../archive/tombstones/events.ts';
import { readForgetRules } from '../../archive/tombstones/forget-rules.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import { ParserHandle } from './parser-handle.ts';
import { emptyPiece, unpack } from './protocol.ts';
import type { Job, PackedPiece, Piece } from './protocol.ts';

/** Where a lane gets its work, and leaves the results. */
export interface LaneOwner {
  db: ReadDb;
  nextJob(): Job | undefined;
  /** `cleanedAt` is the last erasure that the pieces' cleaner knew of. */
  store(pieces: Piece[], cleanedAt: number): Promise<void>;
  finish(session: Session): void;
  requeue(session: Session): void;
}

/** A request for the parser's next pieces. `pieces` is there once it has answered. */
interface Batch {
  pieces?: PackedPiece[];
  cleanedAt: number;
  settled: Promise<unknown>;
}

// Batches share the cost of a transaction. In the background, that must not keep the user's own changes waiting.
const MOST_BATCHES_AT_ONCE = { foreground: 5, background: 2 };

// Enough work in hand that the parser never waits for the writer, and no more: a session in it cannot jump the queue.
const BATCHES_AHEAD = 10;
const MOST_JOBS = 2_500;
const MOST_BYTES = 600_000_000;

/** Keeps one parser thread supplied with sessions, and stores its batches in order. */
export class Lane {
  readonly parser: ParserHandle;
  readonly #owner: LaneOwner;
  /** In the order in which they will end. */
  readonly #jobs: Job[] = [];
  readonly #unsent: Job[] = [];
  readonly #mostAtOnce: number;
  #abandoned = false;

  constructor(owner: LaneOwner, options: { background: boolean }) {
    this.#owner = owner;
    this.parser = new ParserHandle(options);
    this.#mostAtOnce = MOST_BATCHES_AT_ONCE[options.background ? 'background' : 'foreground'];
  }

  /** Takes as many jobs as it has room for. False if there were none. */
  takeJobs(): boolean {
    let bytes = this.#jobs.slice(1).reduce((sum, job) => sum + totalSize(job.session.files), 0);
    for (let job; this.#jobs.length < MOST_JOBS && bytes < MOST_BYTES && (job = this.#owner.nextJob());) {
      this.#jobs.push(job);
      this.#unsent.push(job);
      bytes += totalSize(job.session.files);
    }
    return this.#unsent.length > 0;
  }

  /** Works until there is nothing to take. Call it again only after that. */
  async run(): Promise<void> {
    const batches: Batch[] = [];
    this.#abandoned = false;
    try {
      for (this.#askForMore(batches); batches.length > 0; this.#askForMore(batches)) {
        await batches[0]?.settled;
        await nextTurn(); // Other operations get the writer between transactions, and more batches come in.
        if (this.#abandoned) return;
        if (!(await this.#store(takeAnswered(batches, this.#mostAtOnce))))
          return await this.#setAsideSuspect();
      }
    } finally {
      this.#unsent.length = 0;
      if (this.#jobs.length > 0) await this.parser.stop();
      for (const { session } of this.#jobs.splice(0)) this.#owner.finish(session);
    }
  }

  /** Gives up the sessions in hand. What has been stored of them stays, and is not read again. */
  async abandon(): Promise<void> {
    if (this.#jobs.length === 0) return;
    this.#abandoned = true;
    await this.parser.stop();
  }

  #askForMore(batches: Batch[]): void {
    if (this.#abandoned) return;
    this.takeJobs();
    if (this.#jobs.length === 0) return;
    const cleanedAt = lastErasureRevision(this.#owner.db);
    const rules = readForgetRules(this.#owner.db);
    while (batches.length < BATCHES_AHEAD) {
      const answer = this.parser.call('read', { jobs: this.#unsent.splice(0), rules });
      const batch: Batch = {
        cleanedAt,
        settled: answer.then(
          (pieces) => (batch.pieces = pieces),
          () => {},
        ),
      };
      batches.push(batch);
    }
  }

  /** False if the parser has failed, or these cannot be stored. */
  async #store(batches: Batch[]): Promise<boolean> {
    const [oldest] = batches;
    if (!oldest) return false;
    const pieces = batches.flatMap((batch) => batch.pieces ?? []).map(unpack);
    if (pieces.length === 0) return true;
    try {
      await this.#owner.store(pieces, oldest.cleanedAt);
    } catch (error) {
      if (error instanceof AfterwordError) throw error; // Nothing more can be written.
      logFailure('storing an import', error);
      return false;
    }
    const ended = pieces.filter(({ ending }) => ending).length;
    for (const { session } of this.#jobs.splice(0, ended)) this.#owner.finish(session);
    return true;
  }

  /** No one session may stop the rest. After a crash the first in hand waits, and the others go back in line. */
  async #setAsideSuspect(): Promise<void> {
    const [suspect, ...others] = this.#jobs;
    for (const { session } of others) this.#owner.requeue(session);
    if (!suspect) return;
    const problems = [
      unreadable(suspect.session.files.at(-1)?.path ?? '', 'something went wrong in Afterword'),
    ];
    await this.#owner.store(
      [emptyPiece(suspect.session, { failed: true, problems })],
      lastErasureRevision(this.#owner.db),
    );
  }
}

function takeAnswered(batches: Batch[], most: number): Batch[] {
  const unanswered = batches.findIndex(({ pieces }) => !pieces);
  return batches.splice(0, Math.min(most, unanswered === -1 ? batches.length : unanswered));
}
