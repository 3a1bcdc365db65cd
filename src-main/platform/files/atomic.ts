import fs from 'node:fs';
import path from 'node:path';
import { fileError } from './errors.ts';
import { flushFolder } from './flush-folder.ts';
import { rename } from './rename.ts';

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
    await rename(unfinished, file);
    flushFolder(path.dirname(file));
  } catch (error) {
    await fs.promises.rm(unfinished, { force: true }).catch(() => {});
    throw fileError('write', file, error);
  }
}
