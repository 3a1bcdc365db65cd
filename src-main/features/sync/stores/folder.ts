import fs from 'node:fs/promises';
import path from 'node:path';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { reasonFor } from '../../../platform/files/errors.ts';
import { createQueue } from '../../../platform/threads/queue.ts';
import { LARGEST_OBJECT_BYTES, tooLarge } from './store.ts';
import type { Store } from './store.ts';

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
    return fs.readFile(file);
  }

  async function put(object: string, bytes: Uint8Array): Promise<void> {
    if (object.includes('/')) await fs.mkdir(path.dirname(fileOf(object))).catch(unless('EEXIST'));
    await fs.writeFile(draftOf(object), bytes, { flush: true }).catch(explain);
    await fs.rename(draftOf(object), fileOf(object)).catch(explain);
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
