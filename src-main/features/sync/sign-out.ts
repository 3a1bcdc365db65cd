import { AfterwordError, codeOf, messageOf } from '#shared/errors.ts';
import { removeRows } from '../../archive/erasure/erase.ts';
import { planErasure } from '../../archive/erasure/plan.ts';
import { scrub } from '../../archive/erasure/scrub.ts';
import { editField } from '../../archive/schema/revisions.ts';
import { recordErasure } from '../../archive/tombstones/events.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { account } from './account.ts';
import { clearLedger, makeUpForAllMissing } from './ledger.ts';
import { resetOutbox } from './outbox.ts';
import { push } from './push.ts';
import { syncOnce } from './round.ts';
import { inGroups } from './session.ts';
import type { Session } from './session.ts';
import { hasUnsentErasures } from './unsent.ts';

const CHATS_AT_ONCE = 200;

export async function signOut(
  session: Session,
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
  });
  if (clear) await clearWorkspace(session);
}

/** Writes no tombstones: those would erase the chats everywhere, should this computer sign in again. */
async function clearWorkspace({ db, change }: Session): Promise<void> {
  for (const chats of inGroups(db.column<string>('SELECT id FROM chats'), CHATS_AT_ONCE)) {
    await change(() => removeRows(db, planErasure(db, { chats })));
  }
  await change(() => removeRows(db, planErasure(db, { notes: db.column<string>('SELECT id FROM notes') })));
  await change(() => recordErasure(db));
  await scrub(db);
}
