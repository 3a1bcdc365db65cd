import { randomUUID } from 'node:crypto';
import { UNDO_SECONDS } from '#shared/erasure.ts';
import { AfterwordError } from '#shared/errors.ts';
import { finishErasure } from '../../archive/erasure/erase.ts';
import type { Targets } from '../../archive/erasure/plan.ts';
import { beginErasure, undoErasure } from '../../archive/erasure/undo.ts';
import type { Undo } from '../../archive/erasure/undo.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import { isDeletionPending } from '../../archive/tombstones/tombstones.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import type { Writer } from '../contract/feature.ts';

/** For an Undo pressed at the last moment. */
const GRACE_MS = 1000;

/** The one deletion that can still be undone. The next deletion makes it final. */
export class UndoPeriod {
  readonly #writer: Pick<Writer, 'db' | 'write'>;
  #open: { id: string; undo: Undo; after: number; timer: NodeJS.Timeout } | undefined;

  constructor(writer: Pick<Writer, 'db' | 'write'>) {
    this.#writer = writer;
  }

  begin(targets: Targets): string {
    const { db } = this.#writer;
    this.finish();
    const undo = this.durably(() => beginErasure(db, targets));
    const timer = setTimeout(() => this.finishQuietly(), UNDO_SECONDS * 1000 + GRACE_MS);
    this.#open = { id: randomUUID(), undo, after: lastErasureRevision(db), timer };
    return this.#open.id;
  }

  undo(id: string): void {
    const { db } = this.#writer;
    const open = this.#open;
    // After another erasure, the copy may hold text that must not return.
    if (open?.id !== id || open.after !== lastErasureRevision(db))
      throw new AfterwordError('conflict', 'It is too late to undo: that has been erased for good.');
    this.durably(() => undoErasure(db, open.undo));
    this.#close();
  }

  /** Also finishes a deletion that a crash interrupted. */
  finish(): void {
    this.#close();
    const { db, write } = this.#writer;
    if (isDeletionPending(db)) write(finishErasure);
  }

  /** For when nobody is waiting. A failure leaves the deletion recorded, for the next start to finish. */
  finishQuietly(): void {
    try {
      this.finish();
    } catch (error) {
      logFailure('finishing a deletion', error);
    }
  }

  #close(): void {
    clearTimeout(this.#open?.timer);
    this.#open = undefined;
  }

  /** Other transactions may be lost to a power cut, as import would only repeat them. */
  durably<Result>(work: () => Result): Result {
    const { connection } = this.#writer.db;
    const usual = connection.pragma('synchronous', { simple: true }) as number;
    connection.pragma('synchronous = FULL');
    try {
      return this.#writer.write(work);
    } finally {
      connection.pragma(`synchronous = ${usual}`);
    }
  }
}
