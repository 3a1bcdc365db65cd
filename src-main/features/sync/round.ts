import { AfterwordError } from '#shared/errors.ts';
import { folderOf, requireAccount } from './account.ts';
import { requireMarker } from './marker.ts';
import { pull } from './pull.ts';
import { push } from './push.ts';
import { adoptKey, handoversIn, sendHandovers } from './rotation.ts';
import type { SyncSession } from './session.ts';

/** Brings this workspace and the store into step. It can be cut short anywhere and run again. */
export async function syncOnce(session: SyncSession): Promise<void> {
  await requireMarker(session.store, requireAccount(session.db).key);
  await sendHandovers(session);
  await pull(session, await listUnderLatestKey(session));
  await push(session);
}

async function listUnderLatestKey(session: SyncSession): Promise<string[]> {
  const listing = await session.store.list(folderOf(requireAccount(session.db).key));
  const [handover, rival] = handoversIn(listing);
  if (!handover) return listing;
  if (rival) {
    // One of them may be the work of the device that the other removed.
    throw new AfterwordError(
      'wrong-key',
      "Two computers changed the account's keys at the same time. Sign in with the recovery key of the one that you trust.",
    );
  }
  await adoptKey(session, handover);
  return listUnderLatestKey(session);
}
