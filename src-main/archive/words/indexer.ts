import { AfterwordError, codeOf } from '#shared/errors.ts';
import { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { removeDatabase, replaceWithDraft, settleDrafts } from '../../platform/database/drafts.ts';
import type { Remote } from '../../platform/threads/link.ts';
import { createQueue, sharedRuns } from '../../platform/threads/queue.ts';
import { lastKeys } from '../schema/revisions.ts';
import { lastErasureRevision } from '../tombstones/last-erasure.ts';
import { createIndex, indexFileBeside, lacks, usableState } from './index-file.ts';
import type { IndexState } from './index-file.ts';
import type { IndexWork } from './index-work.ts';

interface Surroundings {
  /** Calls the indexer's thread. */
  call: Remote<IndexWork>;
  /** Runs `work` while no reader has a file open. */
  withoutReaders(work: () => void): Promise<void>;
  announce(): void;
}

/** Rows that no longer count cost a search time. Past this many, and more than those that do, a rebuild pays. */
const MOST_STALE_ROWS = 10_000;

/** Keeps the word index following the archive. It runs on the writer's thread, and leaves the work to another. */
export class Indexer {
  readonly #archive: ReadDb;
  readonly #file: string;
  readonly #surroundings: Surroundings;
  readonly #inTurn = createQueue();
  /** Undefined while there is no index that can be used. */
  #state: IndexState | undefined;
  #rebuilding: Promise<void> | undefined;
  #draftErasure: number | undefined;
  #rowsWhenCompacted = 0;
  /** Whether the thread has been started. */
  #isAsked = false;
  #isStopped = false;
  /** From 0 to 1, while a new index is being built. */
  progress: number | undefined;

  constructor(archive: ReadDb, surroundings: Surroundings) {
    this.#archive = archive;
    this.#file = indexFileBeside(archive.file);
    this.#surroundings = surroundings;
  }

  /** Call it before any reader opens the index. One that cannot be used is removed, as it may hold erased words. */
  open(): void {
    settleDrafts(this.#file);
    const index = new WriteDb(this.#file, this.#archive.key);
    try {
      this.#state = usableState(index, this.#archive);
      if (this.#state) return;
      index.close();
      removeDatabase(this.#file);
      if (Object.values(lastKeys(this.#archive)).some(Boolean)) return;
      createIndex(index, this.#archive);
      this.#state = usableState(index, this.#archive);
    } finally {
      index.close();
    }
  }

  get isUsable(): boolean {
    return this.#state !== undefined;
  }

  get holdsErased(): boolean {
    return this.holdsErasedBy(lastErasureRevision(this.#archive));
  }

  /** Whether the index, or the one that is being built, may have words that were erased up to this revision. */
  holdsErasedBy(revision: number): boolean {
    return (this.#state?.erasure ?? this.#draftErasure ?? revision) < revision;
  }

  get isMostlyStale(): boolean {
    const live = () => this.#archive.value<number>('SELECT count(*) FROM messages') ?? 0;
    const rows = this.#state?.rows ?? 0;
    return rows > MOST_STALE_ROWS && rows > MOST_STALE_ROWS + 2 * live();
  }

  /** Resolves once all that the archive holds now can be found. */
  async catchUp(): Promise<void> {
    const last = lastKeys(this.#archive);
    while (!this.#state || lacks(this.#state, last)) await (this.#state ? this.#extend() : this.rebuild());
  }

  /** Makes an index that has grown quicker to search. New rows are added meanwhile, and a rebuild ends it. */
  async compact(fewestNewRows: number): Promise<void> {
    await this.#rebuilding;
    await this.catchUp();
    const rows = this.#state?.rows ?? 0;
    if (rows < this.#rowsWhenCompacted + fewestNewRows) return;
    this.#rowsWhenCompacted = rows;
    const take = (step: 'beginMerging' | 'goOnMerging') =>
      this.#inTurn(() => this.isUsable && !this.#rebuilding && this.#ask(step));
    for (let hasMore = await take('beginMerging'); hasMore;) hasMore = await take('goOnMerging');
  }

  /** For an index that a reader has found damaged. */
  async replaceDamaged(): Promise<void> {
    if (!this.#rebuilding) await this.#discard();
    await this.rebuild();
  }

  /** Builds a new index from the rows that there are, or joins the building of one. The old one serves meanwhile. */
  rebuild(): Promise<void> {
    return (this.#rebuilding ??= this.#buildDraft().finally(() => {
      this.#rebuilding = this.#draftErasure = this.progress = undefined;
      this.#surroundings.announce();
    }));
  }

  /** Runs `work` while no other thread has the archive or the index open. */
  alone(work: () => void): Promise<void> {
    return this.#inTurn(() => this.#withFilesClosed(work));
  }

  /** Gives up a rebuild, and leaves the index as it is. */
  stop(): Promise<void> {
    this.#isStopped = true;
    return this.#inTurn(async () => {
      if (!this.#isAsked) return;
      await this.#surroundings.call('dropDraft');
      await this.#surroundings.call('close');
    });
  }

  async #withFilesClosed(work: () => void): Promise<void> {
    if (this.#isAsked) await this.#surroundings.call('close');
    await this.#surroundings.withoutReaders(work);
  }

  readonly #extend = sharedRuns(async () => {
    try {
      await this.#inTurn(async () => {
        this.#state &&= await this.#ask('extend');
      });
    } catch (error) {
      if (codeOf(error) !== 'no-index') throw error;
      await this.#discard();
    }
    this.#surroundings.announce();
  });

  #discard(): Promise<void> {
    return this.alone(() => {
      this.#state = undefined;
      removeDatabase(this.#file);
    });
  }

  async #buildDraft(): Promise<void> {
    this.#draftErasure = lastErasureRevision(this.#archive);
    try {
      for (this.progress = 0; this.progress < 1; this.#surroundings.announce())
        this.progress = await this.#inTurn(() => this.#ask('extendDraft'));
      await this.#inTurn(async () => {
        await this.#ask('finishDraft');
        await this.#withFilesClosed(() => this.#takeDraft());
      });
    } catch (error) {
      await this.#inTurn(() => this.#ask('dropDraft')).catch(() => {});
      throw error;
    }
  }

  #takeDraft(): void {
    replaceWithDraft(this.#file);
    this.#rowsWhenCompacted = 0;
    const index = new ReadDb(this.#file, this.#archive.key);
    this.#state = usableState(index, this.#archive);
    index.close();
  }

  #ask<Step extends keyof IndexWork>(step: Step) {
    if (this.#isStopped) throw new AfterwordError('unavailable', 'Afterword was locked or closed.');
    this.#isAsked = true;
    return (this.#surroundings.call as (step: Step) => Promise<ReturnType<IndexWork[Step]>>)(step);
  }
}
