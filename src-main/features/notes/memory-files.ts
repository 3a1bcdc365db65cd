import { isUtf8 } from 'node:buffer';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { MemoryFile, MemorySource } from '../../agents/memory-source.ts';
import { whyUnreadable } from '../../platform/files/errors.ts';
import { versionOf } from '../../platform/files/versions.ts';

const LARGEST_NOTE_MB = 5;
const DEEPEST_FOLDER = 8;

export interface FoundFile extends MemoryFile {
  path: string;
  /** Differs after any write. */
  version: string;
  size: number;
  createdAt: number;
  modifiedAt: number;
}

/** The memory files under a root, or only those at or below one path. */
export async function findMemoryFiles(
  root: string,
  memory: MemorySource,
  only?: string,
): Promise<FoundFile[]> {
  const wanted = only === undefined ? '' : path.relative(root, only).replaceAll(path.sep, '/');
  const isWithin = (inner: string, outer: string) => !outer || `${inner}/`.startsWith(`${outer}/`);
  const stores = (await memory.stores(root)).filter(
    (store) => isWithin(store, wanted) || isWithin(wanted, store),
  );
  const addresses = await Promise.all(stores.map((store) => addressesIn(root, store)));
  const files = addresses.flat().flatMap((address) => memory.identify(address) ?? []);
  return (await Promise.all(files.map((file) => inspect(root, file)))).flat();
}

async function addressesIn(root: string, folder: string, depth = 0): Promise<string[]> {
  const entries = await fs.readdir(path.join(root, folder), { withFileTypes: true }).catch(() => []);
  const visible = entries.filter(({ name }) => !name.startsWith('.'));
  const addresses = visible.map(async (entry) => {
    const address = `${folder}/${entry.name}`;
    return entry.isDirectory() && depth < DEEPEST_FOLDER ? addressesIn(root, address, depth + 1) : address;
  });
  return (await Promise.all(addresses)).flat();
}

async function inspect(root: string, file: MemoryFile): Promise<FoundFile[]> {
  const location = path.join(root, file.address);
  const stats = await fs.stat(location).catch(() => undefined);
  if (!stats?.isFile()) return [];
  const modifiedAt = Math.floor(stats.mtimeMs);
  // Not every file system says, and a copy is born later than what it holds.
  const createdAt = Math.min(Math.floor(stats.birthtimeMs) || Infinity, modifiedAt);
  return [{ ...file, path: location, version: versionOf(stats), size: stats.size, createdAt, modifiedAt }];
}

/** With a problem, the text is empty. */
export async function readMemoryFile(file: FoundFile): Promise<{ text: string; problem: string | null }> {
  if (file.size > LARGEST_NOTE_MB * 1e6)
    return { text: '', problem: `It is larger than ${LARGEST_NOTE_MB} MB.` };
  try {
    const bytes = await fs.readFile(file.path);
    // UTF-16 with no byte order mark passes for UTF-8, but for its NULs.
    if (bytes.includes(0) || !isUtf8(bytes)) return { text: '', problem: 'It is not UTF-8 text.' };
    return { text: new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n'), problem: null };
  } catch (error) {
    return { text: '', problem: whyUnreadable(error) };
  }
}
