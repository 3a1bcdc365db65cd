import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { AfterwordError } from '#shared/errors.ts';
import type { WorkspacePaths } from '../workspace/paths.ts';
import { ensurePrivateFolder } from '../workspace/private-folder.ts';

/** The database key, if it can be had without asking the user. The first call creates it. */
export async function unattendedKey(paths: WorkspacePaths): Promise<Uint8Array | undefined> {
  const file = path.join(paths.keys, 'plain.key');
  if (!fs.existsSync(file)) {
    if (fs.existsSync(paths.database))
      throw new AfterwordError('damaged', `The workspace's key is missing: ${file}`);
    ensurePrivateFolder(paths.keys);
    await writeFileAtomic(file, randomBytes(32).toString('hex'), { mode: 0o600 });
  }
  return Buffer.from(fs.readFileSync(file, 'utf8'), 'hex');
}
