import type { SyncProgress, SyncStatus } from '#shared/api/sync.ts';
import { count } from '#shared/text.ts';
import { RECORD_FORMAT } from '../../archive/replica/format.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { deviceId, setting } from '../../platform/database/settings.ts';
import { requireAccount } from './account.ts';
import { listDevices, members } from './devices.ts';
import { piecesIn } from './ledger.ts';
import { hasUnsent } from './unsent.ts';

/** How the last sync went. It is saved, as the command that asks may not be the one that synced. */
export interface LastRound {
  syncedAt: number | null;
  paused: SyncStatus['paused'];
  /** Two devices changed the key at once. */
  split: boolean;
}

export const NO_OUTCOME: LastRound = { syncedAt: null, paused: null, split: false };
export const outcome = setting('sync-outcome', NO_OUTCOME);

export function syncStatus(db: ReadDb, progress: SyncProgress | null, checkedAt?: number): SyncStatus {
  const { location, s3 } = requireAccount(db).place;
  const { syncedAt, paused, split } = outcome.read(db);
  return {
    location,
    endpoint: s3?.endpoint || null,
    region: s3?.region || null,
    syncedAt: syncedAt === null ? null : new Date(checkedAt ?? syncedAt).toISOString(),
    progress,
    paused,
    hasUnsent: hasUnsent(db),
    rejected: db.all(
      "SELECT path AS name, problem ->> 'reason' AS reason FROM sync_pieces WHERE state = 'rejected'",
    ),
    // During a first sync, a computer's version arrives later than its name.
    warnings: [
      ...(syncedAt === null ? [] : updateNotices(db)),
      ...warnings(piecesIn(db, 'lingering').length, split),
    ],
    devices: listDevices(db).filter(({ isMember }) => isMember),
  };
}

/** Says which computers need updating. */
function updateNotices(db: ReadDb): string[] {
  const others = members(db).filter(({ id }) => id !== deviceId.read(db));
  const isBehind =
    others.some(({ format }) => (format ?? 1) > RECORD_FORMAT) ||
    db.value("SELECT 1 FROM sync_pieces WHERE state = 'live' AND format > ?", RECORD_FORMAT);
  const own =
    'Update Afterword on this computer. Another has sent records that it does not know, which wait until then.';
  return [
    ...(isBehind ? [own] : []),
    ...others
      .filter(({ format }) => (format ?? 1) < RECORD_FORMAT)
      .map(
        ({ name }) =>
          `Update Afterword on ${name}. It still gets chats and erasures, but not all that this version sends, and may give its agents chats that a folder's link has made private here.`,
      ),
  ];
}

function warnings(lingering: number, split: boolean): string[] {
  return [
    lingering > 0 &&
      `The bucket has kept old versions of ${count(lingering, 'deleted object')}, which may hold erased text. Allow this access key to list and delete versions, then sync again.`,
    split &&
      "Two computers removed a device at the same time, and now have different keys. Sign out on one, sign in with the other's recovery key, and check the list of devices.",
  ].filter((warning) => warning !== false);
}
