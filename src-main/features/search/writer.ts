import type { searchOperations } from '#shared/api/search.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { warmUp } from './warm-up.ts';

export function searchWriter({
  db,
  indexer,
  callAs,
  headStart,
}: Writer): Feature<typeof searchOperations, 'writer'> {
  async function getReady(): Promise<void> {
    await indexer.catchUp();
    await headStart;
    await warmUp(db, callAs('host'));
    if (indexer.isMostlyStale) await indexer.rebuild();
  }
  return {
    handlers: {
      'search.rebuild': () => indexer.replaceDamaged().then(() => indexer.catchUp()),
      'search.status': () => (indexer.isUsable ? null : { fraction: indexer.progress ?? 0 }),
    },
    // If it fails, so will the user's own search, which can say why.
    start: () => void getReady().catch(() => {}),
  };
}
