import fs from 'node:fs';
import type { Removal, WrittenFile } from '#shared/api/handoff.ts';
import { messageOf } from '#shared/errors.ts';
import type { ReadDb } from '../../../platform/database/database.ts';
import { markedFiles } from './files.ts';
import type { MarkedFile } from './files.ts';

/** Removes only what carries our mark, and only as the user saw it. */
export async function removeWrittenFiles(
  db: ReadDb,
  chosen: Pick<WrittenFile, 'path' | 'size'>[],
): Promise<Removal> {
  const marked = new Map<string, MarkedFile>();
  for await (const file of markedFiles(db)) marked.set(file.path, file);

  const removal: Removal = { removed: [], kept: [] };
  for (const { path, size } of chosen) {
    const cause = fs.existsSync(path) ? remove(marked.get(path), size) : undefined;
    if (cause) removal.kept.push({ path, cause });
    else removal.removed.push(path);
  }
  return removal;
}

/** Says why not, if not. */
function remove(file: MarkedFile | undefined, size: number): string | undefined {
  if (!file) return 'Afterword did not write it.';
  if (file.size !== size) return 'It has changed since you were asked.';
  try {
    fs.rmSync(file.path);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
