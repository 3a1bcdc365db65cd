import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { syncFolder } from '../workspace/sync-folder.ts';

export const UNFINISHED = '.unfinished';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be too large',
  EIO: 'the disk reported an error',
};

/** Words a file system's error for people, and passes any other through. */
export function fileError(action: 'read' | 'write', file: string, error: unknown): unknown {
  const reason = REASONS[codeOf(error) ?? ''];
  return reason ? new AfterwordError('failed', `Cannot ${action} ${file}: ${reason}.`) : error;
}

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
    syncFolder(path.dirname(file));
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

/** V8's longest string is twice this. */
const LONGEST_LINE = 250_000_000;

/** Lines of UTF-8 text. Only LF ends one, as U+2028 may stand raw inside a JSON string. */
export async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let unfinished = '';
  for await (const chunk of chunks) {
    const [first = '', ...rest] = decoder.decode(chunk, { stream: true }).split('\n');
    unfinished += first;
    if (unfinished.length > LONGEST_LINE) throw new AfterwordError('failed', 'A line is longer than 250 MB.');
    for (const next of rest) {
      yield unfinished;
      unfinished = next;
    }
  }
  if ((unfinished += decoder.decode())) yield unfinished;
}
