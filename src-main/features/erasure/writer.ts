import type { erasureOperations } from '#shared/api/erasure.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { forget } from '../../archive/erasure/forget.ts';
import { tally } from '../../archive/erasure/plan.ts';
import { isScrubOwed, prepareScrubbing, scrub } from '../../archive/erasure/scrub.ts';
import { onErased } from '../../archive/tombstones/events.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { findTraces } from './disk/find.ts';
import { targetsOf } from './selection.ts';
import { UndoPeriod } from './undo-period.ts';

const RETRY_EVERY_MS = 60_000;

export function erasureWriter(writer: Writer): Feature<typeof erasureOperations, 'writer'> {
  const { db, key, write } = writer;
  prepareScrubbing(db, key);
  const undoPeriod = new UndoPeriod(writer);

  async function scrubOrHalt(): Promise<void> {
    try {
      await scrub(db);
    } catch (error) {
      // A full disk must turn the workspace read-only, which `write` sees to. Reopening it resumes the scrub.
      write(() => {
        throw error;
      });
    }
  }

  async function scrubQuietly(): Promise<void> {
    try {
      // `write` refuses in a read-only workspace, whose files must stay as they are.
      if (isScrubOwed(db) && write(() => true)) await scrubOrHalt();
    } catch (error) {
      logFailure('scrubbing', error);
    }
  }
  // For a scrub that gave up on a long read.
  const retry = setInterval(() => void scrubQuietly(), RETRY_EVERY_MS).unref();
  const stopListening = onErased(db, () => void scrubQuietly());

  function completeWhatIsOwed(): Promise<void> {
    undoPeriod.finishQuietly();
    return scrubQuietly();
  }
  // Not left to `start`, which a command that hosts for itself never calls.
  void completeWhatIsOwed();

  async function forGood<Result>(work: () => Result): Promise<Result> {
    undoPeriod.finish();
    const result = write(work);
    await scrubOrHalt();
    return result;
  }

  return {
    handlers: {
      'erasure.erase': (selection, caller) =>
        forGood(() => tally(erase(db, targetsOf(db, selection, caller)))),
      'erasure.begin': (selection, caller) => ({
        deletion: undoPeriod.begin(targetsOf(db, selection, caller)),
      }),
      'erasure.undo': ({ deletion }) => undoPeriod.undo(deletion),
      'erasure.forget': ({ text }) => forGood(() => ({ occurrences: forget(db, text) })),
      'erasure.find': ({ text }) => scrubQuietly().then(() => findTraces(db, key, text)),
    },
    async stop() {
      clearInterval(retry);
      await completeWhatIsOwed();
      stopListening();
    },
  };
}
