import path from 'node:path';
import type { SessionFile, SessionPart } from '../agent.ts';
import { chunksOf, isCompressed } from '../reading/chunks.ts';
import { LineSplitter } from '../reading/lines.ts';
import { recordsIn } from '../reading/records.ts';
import { codexFormat } from './records.ts';
import type { CodexRecord, Header } from './records.ts';

const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
// After a revert, the name also has an id for the new rollout. A file manager's copy has more after that.
const ROLLOUT_NAME = new RegExp(String.raw`^(?!\.).*?(${UUID})(?:_(${UUID}))?.*\.jsonl(?:\.zst)?$`, 'i');

export function idsInName(file: string): { threadId: string; rolloutId: string } | undefined {
  const [, threadId, rolloutId] = ROLLOUT_NAME.exec(path.basename(file).toLowerCase()) ?? [];
  return threadId ? { threadId, rolloutId: rolloutId ?? threadId } : undefined;
}

/** One file for each rollout. The plain form counts before the compressed, and the longer of two copies. */
export function byRollout(files: SessionFile[]): Map<string, string> {
  const worth = ({ path: file, size }: SessionFile) => (isCompressed(file) ? 0 : size);
  const ranked = files.toSorted((a, b) => worth(a) - worth(b));
  return new Map(ranked.map(({ path: file }) => [idsInName(file)?.rolloutId ?? '', file]));
}

/** A thread's own rollouts, oldest first. Their ids are ordered by time. */
export function ownRollouts(threadId: string, files: SessionFile[]): string[] {
  const order = (id: string) => (id === threadId ? '' : id);
  return [...byRollout(files)].sort(([a], [b]) => (order(a) < order(b) ? -1 : 1)).map(([, file]) => file);
}

const BASE_KEY = '"history_base"';

/** The base that a rollout's header names. */
async function baseOf(file: string): Promise<Header['base']> {
  let records: CodexRecord[] | undefined;
  const splitter = new LineSplitter((line) => {
    if (records || line.length === 0) return;
    records =
      line.indexOf(Buffer.from(BASE_KEY)) === -1
        ? []
        : recordsIn(line, codexFormat, { damaged: 0, oversized: 0 });
  });
  for await (const chunk of chunksOf(file)) {
    splitter.push(chunk);
    if (records) break;
  }
  const [first] = records ?? [];
  return first?.kind === 'header' ? first.header.base : undefined;
}

/** The stretches of other rollouts that come before this one, oldest first, as far back as they still exist. */
export async function basesOf(
  file: string,
  findRollout: (id: string) => string | undefined,
): Promise<{ parts: SessionPart<CodexRecord>[]; complete: boolean }> {
  const parts: SessionPart<CodexRecord>[] = [];
  const seen = new Set([file]);
  let limit = Infinity;
  for (let base = await baseOf(file); base;) {
    const found = findRollout(base.rolloutId);
    if (!found || seen.has(found)) return { parts, complete: false };
    const before = (limit = Math.min(limit, base.before));
    parts.unshift({ path: found, endsAt: ({ ordinal = -1 }) => ordinal >= before });
    seen.add(found);
    base = await baseOf(found);
  }
  return { parts, complete: true };
}
