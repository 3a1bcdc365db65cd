import type { searchOperations } from '#shared/api/search.ts';
import { isIndexCurrent, rebuildIndex } from '../../archive/words/message-index.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { warmUp } from './warm-up.ts';

export function searchWriter({
  db,
  write,
  callAs,
  headStart,
}: Writer): Feature<typeof searchOperations, 'writer'> {
  // Before any other change: a message can leave the index only by the terms that it came in with.
  try {
    if (!isIndexCurrent(db)) write(rebuildIndex);
  } catch (error) {
    // The workspace is read-only now, and its chats can still be read.
    logFailure('rebuilding the search index', error);
  }
  return {
    handlers: {},
    // If it fails, so will the user's own search, which can say why.
    start: () => void headStart.then(() => warmUp(db, callAs('host'))).catch(() => {}),
  };
}
