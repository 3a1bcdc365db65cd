import os from 'node:os';
import type { Session } from '../../agents/agent.ts';
import { lastErasureRevision } from '../../archive/tombstones/events.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import type { Writer } from '../contract/feature.ts';
import { commitPieces } from './commit.ts';
import { Lane } from './lane.ts';
import type { ParserHandle } from './parser-handle.ts';
import type { Job, Piece } from './protocol.ts';
import { SessionQueue } from './queue.ts';
import type { Request } from './queue.ts';
import { currentScopes } from './settings.ts';
import type { Scopes } from './settings.ts';
import { jobFor, needsReading, sourceOf } from './sources.ts';

interface Hooks {
  titleOf(piece: Piece): string | undefined;
  stored(pieces: Piece[]): void;
}

// One writer keeps up with no more parsers than this.
const MOST_BACKGROUND_LANES = 2;

/** Reads the sessions that it is given: a live turn at once, and a long history in the background. */
export class ReadingWork {
  readonly queue = new SessionQueue();
  readonly #writer: Writer;
  readonly #hooks: Hooks;
  readonly #foreground: Lane;
  readonly #background: Lane[];
  readonly #running = new Map<Lane, Promise<void>>();
  #scopes: Scopes | undefined;
  /** With no window and no hooks to stay out of the way of, the history is read at normal priority. */
  resident = false;

  constructor(writer: Writer, hooks: Hooks) {
    this.#writer = writer;
    this.#hooks = hooks;
    const lanes = Math.max(1, Math.min(MOST_BACKGROUND_LANES, os.availableParallelism() - 1));
    this.#foreground = this.#lane(
      () => this.queue.take('urgent') ?? (this.resident ? undefined : this.queue.take('backlog')),
      false,
    );
    this.#background = Array.from({ length: lanes }, () =>
      this.#lane(() => this.queue.take('backlog'), true),
    );
  }

  /** For short errands, such as a scan. */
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
    while (this.#running.size > 0) await Promise.all(this.#running.values());
  }

  async abandon(): Promise<void> {
    this.queue.clear();
    await Promise.all([this.#foreground, ...this.#background].map((lane) => lane.abandon()));
    await Promise.allSettled(this.#running.values());
  }

  #wakeLanes(): void {
    for (const lane of [this.#foreground, ...this.#background.slice(this.resident ? 0 : 1)]) {
      if (this.#running.has(lane) || !lane.takeJobs()) continue;
      const run = this.#run(lane);
      this.#running.set(lane, run);
      run.catch(() => {}); // Whoever waits for `idle` hears of it.
    }
  }

  async #run(lane: Lane): Promise<void> {
    try {
      await lane.run();
      if (lane !== this.#foreground) await lane.parser.stop();
    } catch (error) {
      this.queue.clear();
      throw error;
    } finally {
      this.#running.delete(lane);
      this.#wakeLanes();
    }
  }

  #lane(take: () => Request | undefined, background: boolean): Lane {
    return new Lane(
      {
        db: this.#writer.db,
        nextJob: () => this.#nextJob(take),
        store: (pieces, cleanedAt) => this.#store(pieces, cleanedAt),
        finish: (session) => this.#finish(session),
        requeue: (session) => this.queue.add({ session, thoroughness: 'new', urgent: false }),
      },
      { background },
    );
  }

  #finish(session: Session): void {
    const changedMeanwhile = this.queue.finish(session);
    if (changedMeanwhile) this.#wakeLanes();
  }

  #nextJob(take: () => Request | undefined): Job | undefined {
    const { db } = this.#writer;
    for (let request; (request = take());) {
      const { session, thoroughness } = request;
      const scope = this.#scopes?.[session.agent];
      const source = sourceOf(db, session);
      if (scope && needsReading(db, session, source, { ...scope, thoroughness }))
        return jobFor(session, source, { ...scope, thoroughness });
      this.queue.finish(session);
    }
    return undefined;
  }

  async #store(pieces: Piece[], cleanedAt: number): Promise<void> {
    const { db, write, importPauses } = this.#writer;
    await importPauses.lifted();
    const cleaner = currentCleaner(db);
    // The user may have removed a text everywhere while these were on their way.
    const isStale = cleanedAt !== lastErasureRevision(db);
    for (const piece of pieces) {
      const title = this.#hooks.titleOf(piece) ?? (isStale ? piece.chat.agentTitle : undefined);
      if (title) piece.chat.agentTitle = cleaner.title(title);
      if (isStale) piece.messages = piece.messages.map((message) => cleaner.message(message));
    }
    write(() => commitPieces(db, pieces, currentScopes(db)));
    this.#hooks.stored(pieces);
  }
}
