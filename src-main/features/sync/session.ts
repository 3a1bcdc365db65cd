import type { SyncProgress } from '#shared/api/sync.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { Writer } from '../contract/feature.ts';
import type { ImportPauses } from '../contract/import-pauses.ts';
import type { Store } from './stores/store.ts';

/** What the steps of a sync work with. One step runs at a time. */
export interface SyncSession {
  db: WriteDb;
  store: Store;
  /** Runs one transaction, once no deletion is waiting to be undone. */
  change<Result>(work: () => Result): Promise<Result>;
  report(progress: SyncProgress): void;
  importPauses: ImportPauses;
  scrubber: Pick<Writer['scrubber'], 'finish'>;
}

/** How many objects are in transit at once. */
export const IN_FLIGHT = 6;

export function inGroups<Item>(items: readonly Item[], size = IN_FLIGHT): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
