import path from 'node:path';
import { recordsOfFile } from '../json-lines/records.ts';
import { searchDisk } from '../reading/folder-keys.ts';
import { filesIn, folderInHeader, headOf } from '../reading/headed-files.ts';
import { asString, asTime, parseObject } from '../reading/json.ts';
import { forksBehind, parentBeside } from '../reading/origins.ts';
import type { Fork, Origin } from '../reading/origins.ts';

const TIME_IN_NAME = /^([\d-]+T\d+)-(\d+)-(\d+)-(\d+Z)_.*/;

const keyOf = (folder: string) => folder.replace(/[/\\:]/g, '-');
const leadsTo = (key: string, folder: string) =>
  key.toLowerCase().startsWith(`${keyOf(folder).replace(/-$/, '')}-`.toLowerCase());

/** A directory that `--session-dir` names has none. */
function keyAbove(file: string): string | undefined {
  const inner = /^--(.*)--$/.exec(path.basename(path.dirname(file)))?.[1];
  return inner === undefined || /^[a-z]--/i.test(inner) ? inner : `-${inner}`;
}

/** Where a header is torn, it is the one folder that fits the directory's name, on disk or in the sessions beside it. */
export async function folderOf(file: string): Promise<string | undefined> {
  const [named, key] = [folderInHeader(file), keyAbove(file)];
  if (named || !key) return named;
  const beside = filesIn(path.dirname(file), /\.jsonl$/i).flatMap((other) => folderInHeader(other) ?? []);
  const onDisk = await searchDisk(key, { keyOf, leadsTo });
  const [only, another] = new Set([...beside, ...onDisk].filter((folder) => keyOf(folder) === key));
  return another ? undefined : only;
}

const headerOf = (file: string) =>
  parseObject(
    headOf(file)
      .replace(/\n[^]*/, '')
      .trim(),
  );

/** Below the root, a session's path is `PROJECT/NAME`. */
export const parentOf = (file: string, written: string) => parentBeside(file, written, 2);

function forkIn(file: string): Fork | undefined {
  const header = headerOf(file);
  const [written, at] = [asString(header?.parentSession), asTime(header?.timestamp)];
  return written && at ? { parent: parentOf(file, written), at } : undefined;
}

export async function originsOf(file: string): Promise<Origin[]> {
  if (headerOf(file)?.type !== 'session') return originsWithoutHeader(file);
  return Promise.all(
    forksBehind(file, forkIn).map(async ({ parent, at }) => ({ folder: await folderOf(parent), until: at })),
  );
}

/** A fork then shows only by entries that are older than its name, and they may be from any folder. */
function originsWithoutHeader(file: string): Origin[] {
  const until = Date.parse(path.basename(file).replace(TIME_IN_NAME, '$1:$2:$3.$4'));
  const first = recordsOfFile(file).find(({ timestamp }) => timestamp);
  return (asTime(first?.timestamp) ?? Infinity) < until ? [{ folder: undefined, until }] : [];
}
