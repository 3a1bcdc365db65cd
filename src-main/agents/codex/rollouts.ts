import path from 'node:path';
import type { SessionPart } from '../json-lines/format.ts';
import { LineSplitter } from '../json-lines/lines.ts';
import { recordsIn } from '../json-lines/records.ts';
import { chunksOf, isCompressed } from '../reading/chunks.ts';
import { sizeOf } from '../reading/session-files.ts';
import { codexFormat } from './records.ts';
import type { CodexRecord, Header } from './records.ts';

const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
// After a revert, the name also has an id for the new rollout.
const IDS = new RegExp(`(${UUID})(?:_(${UUID}))?`);
const ROLLOUT = /^([^.].*)\.jsonl(?:\.zst)?$/;

/** A name is enough to group files. It is the header that says which thread they are. */
export function idsInName(file: string): { threadId: string; rolloutId: string } | undefined {
  const name = ROLLOUT.exec(path.basename(file).toLowerCase())?.[1];
  if (name === undefined) return undefined;
  const [, threadId = name, rolloutId = threadId] = IDS.exec(name) ?? [];
  return { threadId, rolloutId };
}

/** One file for each rollout. The plain form counts before the compressed, and the longer of two copies. */
export function byRollout(files: string[]): Map<string, string> {
  const worth = (file: string) => (isCompressed(file) ? 0 : sizeOf(file));
  const copies = Map.groupBy(files, (file) => idsInName(file)?.rolloutId ?? '');
  return new Map([...copies].map(([id, all]) => [id, all.reduce((a, b) => (worth(a) > worth(b) ? a : b))]));
}

/** A thread's own rollouts, oldest first. Their ids are ordered by time. */
export function ownRollouts(threadId: string, files: string[]): string[] {
  const order = (id: string) => (id === threadId ? '' : id);
  return [...byRollout(files)].sort(([a], [b]) => (order(a) < order(b) ? -1 : 1)).map(([, file]) => file);
}

export async function headerOf(file: string): Promise<Header | undefined> {
  const records: CodexRecord[] = [];
  const splitter = new LineSplitter((line) => {
    if (records.length === 0) records.push(...recordsIn(line, codexFormat).slice(0, 1));
  });
  for await (const chunk of chunksOf(file)) {
    splitter.push(chunk);
    if (records.length > 0) break;
  }
  return records[0]?.kind === 'header' ? records[0].header : undefined;
}

/** The stretches of other rollouts that come before a header, oldest first, as far back as they still exist. */
export async function basesOf(
  header: Header | undefined,
  findRollout: (id: string) => string | undefined,
): Promise<SessionPart<CodexRecord>[]> {
  const parts: SessionPart<CodexRecord>[] = [];
  const seen = new Set<string>();
  let limit = Infinity;
  for (let base = header?.base; base;) {
    const found = findRollout(base.rolloutId);
    if (!found || seen.has(found)) break;
    const before = (limit = Math.min(limit, base.before));
    parts.unshift({ path: found, endsAt: ({ ordinal = -1 }) => ordinal >= before });
    seen.add(found);
    base = (await headerOf(found))?.base;
  }
  return parts;
}
