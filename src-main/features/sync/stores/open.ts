import os from 'node:os';
import path from 'node:path';
import type { StoreAddress } from '#shared/api/sync.ts';
import { AfterwordError } from '#shared/errors.ts';
import { isBucket } from '#shared/sync-text.ts';
import { folderStore } from './folder.ts';
import type { Store } from './store.ts';

export async function openStore({ location, s3 }: StoreAddress, stopped: AbortSignal): Promise<Store> {
  if (isBucket(location)) {
    if (!s3) throw new AfterwordError('invalid-input', 'A bucket needs an access key and its secret.');
    const { s3Store } = await import('./s3.ts');
    return s3Store(location, s3, stopped);
  }
  const folder = location.replace(/^~(?=$|[\\/])/, () => os.homedir());
  if (!path.isAbsolute(folder)) {
    throw new AfterwordError(
      'invalid-input',
      "The location must be a folder's full path, or s3://bucket/prefix.",
    );
  }
  return folderStore(path.resolve(folder));
}
