import fs from 'node:fs/promises';
import path from 'node:path';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { reasonFor } from '../../../platform/files/errors.ts';
import { rename } from '../../../platform/files/rename.ts';
import { createQueue } from '../../../platform/threads/queue.ts';
import { LARGEST_OBJECT_BYTES, notFetched, tooLarge } from './store.ts';
import type { Store } from './store.ts';

/** What iCloud, OneDrive and Dropbox answer. libuv has no name for some of these errors. */
const NOT_FETCHED = ['ETIMEDOUT', 'EDEADLK', 'EAGAIN', 'UNKNOWN', 'Unknown system error -11'];

/** A folder that something else carries between computers: Syncthing, Dropbox, a network drive. */
export function folderStore(root: string): Store {
  const fileOf = (object: string) => path.join(root, object);
  // Dropbox does not upload a file that is named like this.
  const draftOf = (object: string) => path.join(root, path.dirname(object), `.~${path.basename(object)}.tmp`);

  function explain(error: unknown): never {
    if (error instanceof AfterwordError) throw error;
    const advice = codeOf(error) === 'ENOENT' ? ' Connect its drive.' : '';
    throw new AfterwordError('unavailable', `Cannot sync with ${root}: ${reasonFor(error)}.${advice}`);
  }
  const unless = (code: string) => (error: unknown) => (codeOf(error) === code ? undefined : explain(error));

  async function list(folder: string): Promise<string[]> {
    const names = await fs.readdir(fileOf(folder)).catch(unless('ENOENT'));
    return names?.map((name) => `${folder}/${name}`) ?? [];
  }

  async function read(file: string): Promise<Uint8Array> {
    const stats = await fs.stat(file);
    if (!stats.isFile()) throw new AfterwordError('damaged', 'It is not a file.');
    if (stats.size > LARGEST_OBJECT_BYTES) throw tooLarge();
    // It is there, so the store is too: a file that the cloud has yet to fetch must not hold up the others.
    return fs.readFile(file).catch((error: unknown) => {
      if (!NOT_FETCHED.includes(codeOf(error) ?? '')) throw error;
      throw notFetched();
    });
  }

  async function put(object: string, bytes: Uint8Array): Promise<void> {
    if (object.includes('/')) await fs.mkdir(path.dirname(fileOf(object))).catch(unless('EEXIST'));
    await fs.writeFile(draftOf(object), bytes, { flush: true }).catch(explain);
    await rename(draftOf(object), fileOf(object)).catch(explain);
  }

  async function remove(object: string): Promise<boolean> {
    for (const file of [draftOf(object), fileOf(object)]) await fs.unlink(file).catch(unless('ENOENT'));
    return true;
  }

  // A drive that hangs then blocks one of Node's four file threads, and leaves import the others.
  const inTurn = createQueue();

  return {
    location: root,
    list,
    async prepare() {
      await fs.mkdir(root, { recursive: true }).catch(explain);
    },
    get: (object) => inTurn(() => read(fileOf(object)).catch(unless('ENOENT'))),
    put: (object, bytes) => inTurn(() => put(object, bytes)),
    remove: (object) => inTurn(() => remove(object)),
    // Files arrive in any order, so only the listing itself can tell.
    pulse: async (folder) => (await list(folder)).join('\n'),
    signal: async () => {},
  };
}
