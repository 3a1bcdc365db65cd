import { AfterwordError, codeOf, messageOf } from '#shared/errors.ts';
import { clearArchive } from '../../archive/erasure/erase.ts';
import { editField } from '../../archive/schema/stamped.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { account } from './account.ts';
import { clearLedger, makeUpForAllMissing } from './ledger.ts';
import { resetOutbox } from './outbox.ts';
import { push } from './push.ts';
import { syncOnce } from './round.ts';
import type { SyncSession } from './session.ts';
import { hasUnsentErasures } from './unsent.ts';

export async function signOut(
  session: SyncSession,
  { clear, force }: { clear: boolean; force: boolean },
): Promise<void> {
  const { db, change } = session;
  try {
    await syncOnce(session);
    if (clear) await change(() => makeUpForAllMissing(db));
    await push(session);
    await change(() => editField(db, 'devices', deviceId.read(db), 'membership', null));
    await push(session).catch(() => {}); // The others then list this computer until it is removed.
  } catch (error) {
    // With the store out of reach, nothing shows that it still has the chats.
    const atStake = clear || (hasUnsentErasures(db) && codeOf(error) !== 'wrong-key');
    if (atStake && !force) {
      const loss = clear
        ? 'Chats that no other device has would be lost'
        : 'Erasures made here would not reach other devices';
      throw new AfterwordError('conflict', `${loss}, as a last sync failed. ${messageOf(error)}`);
    }
  }
  await change(() => {
    account.write(db, null);
    clearLedger(db);
    resetOutbox(db);
    if (clear) clearArchive(db);
  });
}
