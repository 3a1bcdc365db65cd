import type { searchOperations } from '#shared/api/search.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { warmUp } from './warm-up.ts';

/** After this long without a change, an import or a restore is over. */
const QUIET_MS = 3_000;

export function searchWriter(writer: Writer): Feature<typeof searchOperations, 'writer'> {
  const { db, indexer, callAs, headStart } = writer;
  let quiet: NodeJS.Timeout | undefined;
  writer.onWritten(() => quiet?.refresh());

  async function getReady(): Promise<void> {
    await indexer.catchUp();
    await headStart;
    await warmUp(db, callAs('host'));
    if (indexer.isMostlyStale) await indexer.rebuild();
  }

  async function compact(): Promise<void> {
    writer.requireWritable();
    if (indexer.isUsable) await indexer.compact();
  }

  return {
    handlers: {
      'search.rebuild': () => indexer.replaceDamaged().then(() => indexer.catchUp()),
      'search.status': () => (indexer.isUsable ? null : { fraction: indexer.progress ?? 0 }),
    },
    // A fault that matters will also fail the user's own search, which can say why.
    start() {
      void getReady().catch(() => {});
      quiet = setTimeout(() => void compact().catch(() => {}), QUIET_MS).unref();
    },
    stop: () => clearTimeout(quiet),
  };
}
