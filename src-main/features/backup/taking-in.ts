import type { Added } from '#shared/added.ts';
import { countFromNow } from '../../archive/chats/added.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import type { Writer } from '../contract/feature.ts';

/**
 * Counts what `merge` adds, and resolves once the erasures that came with it are off the disk.
 * It may have those that have come so far scrubbed sooner.
 */
export async function takingIn(
  { db, scrubber }: Pick<Writer, 'db' | 'scrubber'>,
  merge: (scrub: () => Promise<void>) => Promise<void> | void,
): Promise<Added> {
  const [countAdded, lastErasure] = [countFromNow(db), lastErasureRevision(db)];
  async function scrub(): Promise<void> {
    if (lastErasureRevision(db) > lastErasure) await scrubber.finish();
  }
  await merge(scrub);
  const added = countAdded();
  await scrub();
  return added;
}
