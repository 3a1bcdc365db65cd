import { generateX25519Identity, identityToRecipient } from 'age-encryption';
import type { StoreAddress } from '#shared/api/sync.ts';
import { AfterwordError } from '#shared/errors.ts';
import { isBucket } from '#shared/sync-text.ts';
import { recoveryKeyIn } from '../../platform/keys/age.ts';
import { account, deviceKey, folderOf, requireAccount } from './account.ts';
import { enrolSelf } from './devices.ts';
import { clearLedger } from './ledger.ts';
import { hasMarker, requireMarker, writeMarker } from './marker.ts';
import { kindOf } from './objects.ts';
import { resetOutbox } from './outbox.ts';
import type { SyncSession } from './session.ts';
import type { Store } from './stores/store.ts';

export type SignIn = StoreAddress & { deviceName?: string };

export async function createAccount(session: SyncSession, details: SignIn): Promise<string> {
  const { store } = session;
  await store.prepare();
  if (await hasMarker(store)) {
    throw new AfterwordError(
      'conflict',
      `${store.location} already holds an account. Sign in with the account recovery key, or choose another location.`,
    );
  }
  const key = await generateX25519Identity();
  // Credentials that can write but not list would fail only later.
  await store.list(folderOf(key));
  await writeMarker(store);
  await saveAccount(session, details, key);
  return key;
}

export async function joinAccount(session: SyncSession, details: SignIn, typed: string): Promise<void> {
  const { store } = session;
  const key = requireKeyIn(typed);
  await requireMarker(store, key);
  const kinds = (await store.list(folderOf(key))).flatMap((path) => kindOf(path) ?? []);
  if (kinds.includes('handover')) {
    throw new AfterwordError(
      'wrong-key',
      'That account recovery key was replaced when a device was removed. A computer that is signed in can show the new one.',
    );
  }
  if (kinds.length === 0) {
    throw new AfterwordError(
      'wrong-key',
      `That account recovery key does not open the account in ${store.location}. If its files are still arriving, try again later.`,
    );
  }
  await saveAccount(session, details, key);
}

export async function reconnect({ db, store, change }: SyncSession, place: StoreAddress): Promise<void> {
  const { key, formerFolders } = requireAccount(db);
  await requireMarker(store, key);
  const listings = await Promise.all([...formerFolders, folderOf(key)].map((folder) => store.list(folder)));
  if (listings.flat().length === 0)
    throw new AfterwordError('conflict', `${store.location} holds another account.`);
  await change(() => account.write(db, { ...requireAccount(db), place: placeOf(store, place) }));
}

function requireKeyIn(typed: string): string {
  const key = recoveryKeyIn(typed);
  if (key) return key;
  throw new AfterwordError(
    'wrong-key',
    'That is not an account recovery key, or it has a typing error. It begins with AGE-SECRET-KEY-1.',
  );
}

function placeOf({ location }: Store, { s3 }: StoreAddress): StoreAddress {
  return isBucket(location) ? { location, s3 } : { location };
}

async function saveAccount({ db, store, change }: SyncSession, details: SignIn, key: string): Promise<void> {
  const identity = deviceKey.read(db) || (await generateX25519Identity());
  const recipient = await identityToRecipient(identity);
  await change(() => {
    deviceKey.write(db, identity);
    account.write(db, { place: placeOf(store, details), key, formerFolders: [], unsentHandovers: {} });
    clearLedger(db);
    resetOutbox(db);
    enrolSelf(db, recipient, details.deviceName);
  });
}
