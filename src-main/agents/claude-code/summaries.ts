import fs from 'node:fs';
import path from 'node:path';
import { bytesAt } from '../reading/chunks.ts';
import { recordsIn, visitLines } from '../reading/records.ts';
import { claudeFormat } from './records.ts';

const SUMMARY = /"type": ?"summary"/;
const VERSION = /"version": ?"(\d+)\.(\d+)\.(\d+)/;
const TAIL_BYTES = 8192;

/** Until early in 2.1, a session's title was a `summary` record, often written to a later session's file. */
export function mayBeTitledElsewhere(file: string, size: number): boolean {
  const tail = bytesAt(file, Math.max(0, size - TAIL_BYTES), TAIL_BYTES).toString('latin1');
  const [major, minor, patch] = VERSION.exec(tail)?.slice(1).map(Number) ?? [];
  if (major === undefined || minor === undefined || patch === undefined) return false;
  return major < 2 || (major === 2 && (minor === 0 || (minor === 1 && patch < 100)));
}

/** The summaries in all of a folder's sessions, by the record that each leads up to. */
export async function summariesIn(folder: string): Promise<Map<string, string>> {
  const summaries = new Map<string, string>();
  const losses = { damaged: 0, oversized: 0 };
  for (const name of fs.readdirSync(folder).sort()) {
    const file = path.join(folder, name);
    if (!name.endsWith('.jsonl') || !fs.existsSync(file) || !fs.statSync(file).isFile()) continue;
    await visitLines(file, (line) => {
      if (!SUMMARY.test(line.peek(0, 32))) return;
      for (const record of recordsIn(line, claudeFormat, losses))
        if (record.kind === 'summary') summaries.set(record.leaf, record.title);
    }).catch(() => {}); // An unreadable file is reported when its own turn comes.
  }
  return summaries;
}
