import os from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { AfterwordError } from '#shared/errors.ts';
import { unreadable } from '../../agents/reading/session-files.ts';
import { currentCleaner, readForgetRules, rulesRevision } from '../../archive/tombstones/forget-rules.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import type { Writer } from '../contract/feature.ts';
import { commitPieces } from './commit.ts';
import { parserOnDemand } from './parser-handle.ts';
import type { ParserHandle } from './parser-handle.ts';
import { cleaned, emptyPiece, unpack } from './protocol.ts';
import type { Job, PackedPiece, Piece } from './protocol.ts';
import { SessionQueue } from './queue.ts';
import type { Request } from './queue.ts';
import { currentScopes } from './settings.ts';
import type { ImportScopes } from './settings.ts';
import { jobFor } from './sources.ts';

/** A parser thread, and the sessions that it has in hand, in the order in which they will end. */
interface Lane {
  background: boolean;
  parser: ParserHandle;
  jobs: Job[];
  running?: Promise<void>;
  isAbandoned?: boolean;
}

/** A request for a parser's next pieces. `pieces` is there once it has answered. */
interface Batch {
  pieces?: PackedPiece[];
  /** The revision of the rules that they are cleaned by. */
  cleanedAt: number;
  settled: Promise<unknown>;
}

// One writer keeps up with no more parsers than this.
const MOST_BACKGROUND_LANES = 2;

// Batches share the cost of a transaction. In the background, that must not keep the user's own changes waiting.
const MOST_BATCHES_AT_ONCE = { foreground: 5, background: 2 };

// The writer waits for more of them while much is left to read. Near the end, that would only keep it idle.
const BYTES_LEFT_PER_BATCH = 60_000_000;

// Enough work in hand that the parser never waits for the writer, and no more: a session in it cannot jump the queue.
const IN_HAND = { batches: 10, jobs: 2_500, bytes: 600_000_000 };

/** Reads and stores the sessions that it is given: a live turn at once, and a long history in the background. */
export class ReadingWork {
  readonly queue = new SessionQueue();
  readonly #writer: Writer;
  readonly #foreground = this.#newLane(false);
  readonly #lanes: Lane[];
  #scopes: ImportScopes = {};
  /** With no window and no hooks to stay out of the way of, the history is read at normal priority. */
  resident = false;
  onStored = () => {};

  constructor(writer: Writer) {
    this.#writer = writer;
    const length = Math.max(1, Math.min(MOST_BACKGROUND_LANES, os.availableParallelism() - 1));
    this.#lanes = [this.#foreground, ...Array.from({ length }, () => this.#newLane(true))];
  }

  /** For short errands, such as a listing. */
  get parser(): ParserHandle {
    return this.#foreground.parser;
  }

  add(requests: Request[]): void {
    this.#scopes = currentScopes(this.#writer.db);
    for (const request of requests) this.queue.add(request);
    this.#wakeLanes();
    if (requests.length > 1) this.#writer.announce();
  }

  /** Resolves when nothing waits. Rejects when the workspace can no longer be written. */
  async idle(): Promise<void> {
    while (this.#running.length > 0) await Promise.all(this.#running);
  }

  /** Gives up the sessions in hand. What has been stored of them stays, and is not read again. */
  async abandon(): Promise<void> {
    this.queue.clear();
    const busy = this.#lanes.filter(({ jobs }) => jobs.length > 0);
    for (const lane of busy) lane.isAbandoned = true;
    await Promise.all(busy.map(({ parser }) => parser.stop()));
    await Promise.allSettled(this.#running);
  }

  #newLane(background: boolean): Lane {
    return { background, parser: parserOnDemand(() => background && this.resident), jobs: [] };
  }

  get #running(): Promise<void>[] {
    return this.#lanes.flatMap(({ running }) => running ?? []);
  }

  #wakeLanes(): void {
    // Unless it is kept free for live turns, the foreground lane does the work of one of the others.
    for (const lane of this.resident ? this.#lanes : this.#lanes.slice(0, -1)) {
      const jobs = lane.running ? [] : this.#takeJobs(lane);
      if (jobs.length === 0) continue;
      lane.running = this.#run(lane, jobs).finally(() => {
        Object.assign(lane, { running: undefined, isAbandoned: false });
        this.#wakeLanes();
      });
      lane.running.catch(() => {}); // Whoever waits for `idle` hears of it.
    }
  }

  /** As many as the lane has room for. */
  #takeJobs({ jobs, background }: Lane): Job[] {
    const takesBacklog = background || !this.resident;
    const next = () =>
      (background ? undefined : this.queue.take('urgent')) ??
      (takesBacklog ? this.queue.take('backlog') : undefined);
    const held = jobs.length;
    // Or the first lane would take the whole of a small history, and leave the other cores idle.
    const share = Math.min(IN_HAND.jobs, Math.ceil(this.queue.size / (this.#lanes.length - 1)));
    let bytes = bytesOf(jobs.slice(1));
    for (let request; jobs.length < share && bytes < IN_HAND.bytes && (request = next());) {
      const { session, thoroughness } = request;
      const scope = this.#scopes[session.agent];
      const job = scope && jobFor(this.#writer.db, session, { ...scope, thoroughness });
      if (job) jobs.push(job);
      else this.queue.finish(session);
      bytes += job ? session.size : 0;
    }
    return jobs.slice(held);
  }

  /** Keeps a parser supplied with sessions, and stores its batches in order, until there is nothing to take. */
  async #run(lane: Lane, first: Job[]): Promise<void> {
    const batches: Batch[] = [];
    const mostAtOnce = MOST_BATCHES_AT_ONCE[lane.background ? 'background' : 'foreground'];
    let worthWaitingFor = 0;
    try {
      for (let jobs = first; lane.jobs.length + batches.length > 0; jobs = this.#takeJobs(lane)) {
        if (lane.jobs.length > 0) this.#askForMore(lane, jobs, batches);
        const left = Math.ceil(bytesOf(lane.jobs) / BYTES_LEFT_PER_BATCH);
        worthWaitingFor = Math.min(worthWaitingFor + 1, mostAtOnce, left);
        await (batches[worthWaitingFor - 1] ?? batches[0])?.settled;
        await nextTurn(); // Other operations get the writer between transactions, and more batches come in.
        if (lane.isAbandoned) return;
        if (!(await this.#storeBatches(lane, takeAnswered(batches, mostAtOnce))))
          return await this.#setAside(lane);
        if (lane.isAbandoned) return;
      }
    } catch (error) {
      this.queue.clear();
      throw error;
    } finally {
      if (lane.background || lane.jobs.length > 0) await lane.parser.stop();
      for (const { session } of lane.jobs.splice(0)) this.queue.finish(session);
    }
  }

  #askForMore({ parser }: Lane, jobs: Job[], batches: Batch[]): void {
    const cleanedAt = rulesRevision(this.#writer.db);
    const rules = readForgetRules(this.#writer.db);
    while (batches.length < IN_HAND.batches) {
      const answer = parser.call('read', { jobs: jobs.splice(0), rules });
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
  async #storeBatches({ jobs }: Lane, batches: Batch[]): Promise<boolean> {
    const [oldest] = batches;
    if (!oldest) return false;
    const packed = batches.flatMap((batch) => batch.pieces ?? []);
    if (packed.length === 0) return true;
    let ended = 0;
    // One at a time, so that each is garbage before the collector has had to move it.
    const pieces = packed.values().map((bytes) => {
      const piece = unpack(bytes);
      if (piece.ending) ended++;
      return piece;
    });
    try {
      await this.#store(pieces, oldest.cleanedAt);
    } catch (error) {
      if (error instanceof AfterwordError) throw error; // Nothing more can be written.
      logFailure('storing an import', error);
      return false;
    }
    for (const { session } of jobs.splice(0, ended)) this.queue.finish(session);
    this.#wakeLanes(); // For those that changed meanwhile.
    return true;
  }

  /** No one session may stop the rest. After a crash the first in hand waits, and the others go back in line. */
  async #setAside({ jobs: [suspect, ...others] }: Lane): Promise<void> {
    for (const { session } of others) this.queue.add({ session, thoroughness: 'new', urgent: false });
    if (!suspect) return;
    const { session } = suspect;
    const problems = [unreadable(session.paths.at(-1) ?? '', 'something went wrong in Afterword')];
    await this.#store(
      [emptyPiece(session, { failed: true, problems })].values(),
      rulesRevision(this.#writer.db),
    );
  }

  async #store(pieces: IteratorObject<Piece>, cleanedAt: number): Promise<void> {
    const { db, write, importPauses } = this.#writer;
    await importPauses.lifted();
    // The user may have removed a text everywhere while these were on their way.
    const cleaner = cleanedAt === rulesRevision(db) ? undefined : currentCleaner(db);
    const clean = cleaner ? pieces.map((piece) => cleaned(piece, cleaner)) : pieces;
    write(() => commitPieces(db, clean, currentScopes(db)));
    this.onStored();
  }
}

function bytesOf(jobs: Job[]): number {
  return jobs.reduce((sum, { session }) => sum + session.size, 0);
}

function takeAnswered(batches: Batch[], most: number): Batch[] {
  const unanswered = batches.findIndex(({ pieces }) => !pieces);
  return batches.splice(0, Math.min(most, unanswered === -1 ? batches.length : unanswered));
}
