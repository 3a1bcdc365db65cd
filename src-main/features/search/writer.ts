import { setTimeout as sleep } from 'node:timers/promises';
import type { searchOperations } from '#shared/api/search.ts';
import { lastKeys } from '../../archive/schema/revisions.ts';
import { sharedRuns } from '../../platform/threads/queue.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { warmUp } from './warm-up.ts';

/** After this long without a new message, an import or a restore is over. */
const QUIET_MS = 3_000;
/** With fewer, merging the word index would cost the searches beside it more than it saves later ones. */
const FEWEST_NEW_ROWS = 100_000;

export function searchWriter(writer: Writer): Feature<typeof searchOperations, 'writer'> {
  const { db, indexer, callAs, headStart } = writer;
  const stopping = new AbortController();

  async function getReady(): Promise<void> {
    await indexer.catchUp();
    await headStart;
    await warmUp(db, callAs('host'));
    if (indexer.isMostlyStale) await indexer.rebuild();
  }

  const compactOnceQuiet = sharedRuns(async () => {
    stopping.signal.throwIfAborted();
    for (let last = -1; last !== lastKeys(db).messages;) {
      last = lastKeys(db).messages;
      await sleep(QUIET_MS, undefined, { signal: stopping.signal, ref: false });
    }
    writer.requireWritable();
    if (indexer.isUsable) await indexer.compact(FEWEST_NEW_ROWS);
  });
  const compactSoon = () => void compactOnceQuiet().catch(() => {});

  return {
    handlers: {
      'search.rebuild': () => indexer.replaceDamaged().then(() => indexer.catchUp()),
      'search.status': () => (indexer.isUsable ? null : { fraction: indexer.progress ?? 0 }),
    },
    // A fault that matters will also fail the user's own search, which can say why.
    start() {
      void getReady().catch(() => {});
      compactSoon();
      writer.onWritten(compactSoon);
    },
    stop: () => stopping.abort(),
  };
}
