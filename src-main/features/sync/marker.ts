import { AfterwordError } from '#shared/errors.ts';
import { folderOf } from './account.ts';
import type { Store } from './stores/store.ts';

/** The one plain file. It tells a store that is empty from one that is not there, and a person what this is. */
const MARKER = 'afterword-sync.txt';

export async function hasMarker(store: Store): Promise<boolean> {
  return (await store.get(MARKER)) !== undefined;
}

/** Any file in the key's folder proves as much, so a marker that was tidied away is put back. */
export async function requireMarker(store: Store, key: string): Promise<void> {
  if (await hasMarker(store)) return;
  if ((await store.list(folderOf(key))).length > 0) return writeMarker(store);
  throw new AfterwordError(
    'unavailable',
    `There is no Afterword account in ${store.location}. Check the location, and that its drive is connected and its files have arrived.`,
  );
}

export function writeMarker(store: Store): Promise<void> {
  return store.put(
    MARKER,
    Buffer.from('Afterword keeps encrypted chats here. Do not edit or remove these files.\n'),
  );
}
