import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { AfterwordError } from '#shared/errors.ts';
import { fileError } from './errors.ts';
import { flushFolder } from './flush-folder.ts';

export const UNFINISHED = '.unfinished';

/** The file appears whole, flushed and accepted by `verify`, or else whatever was there stays. */
export async function writeAtomically(
  file: string,
  content: string | AsyncIterable<string | Uint8Array>,
  verify?: (written: string) => Promise<unknown>,
): Promise<void> {
  const unfinished = file + UNFINISHED;
  try {
    fs.rmSync(unfinished, { force: true });
    await fs.promises.writeFile(unfinished, content, { flag: 'wx', mode: 0o600, flush: true });
    await verify?.(unfinished);
    fs.renameSync(unfinished, file);
    flushFolder(path.dirname(file));
  } catch (error) {
    await fs.promises.rm(unfinished, { force: true }).catch(() => {});
    throw fileError('write', file, error);
  }
}

export function copyAtomically(from: string, to: string): Promise<void> {
  return writeAtomically(to, fs.createReadStream(from), async (written) => {
    if ((await digestOf(written)) !== (await digestOf(from)))
      throw new AfterwordError('failed', `${to} does not read back as it was written.`);
  });
}

async function digestOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of fs.createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
