import { folderOf, requireAccount } from './account.ts';
import { requireMarker } from './marker.ts';
import { kindOf } from './objects.ts';
import { pull } from './pull.ts';
import { push } from './push.ts';
import { adoptKey, sendHandovers } from './rotation.ts';
import type { Session } from './session.ts';

/** Brings this workspace and the store into step. It can be cut short anywhere and run again. */
export async function syncOnce(session: Session): Promise<void> {
  await requireMarker(session.store);
  await sendHandovers(session);
  await pull(session, await listUnderLatestKey(session));
  await push(session);
}

async function listUnderLatestKey(session: Session): Promise<string[]> {
  const listing = await session.store.list(folderOf(requireAccount(session.db).key));
  const [handover] = listing.filter((path) => kindOf(path) === 'handover').toSorted();
  if (!handover) return listing;
  await adoptKey(session, handover);
  return listUnderLatestKey(session);
}
