import fs from 'node:fs';
import path from 'node:path';
import { describeFile } from '../discovery.ts';
import { bytesAt, plainChunks } from '../reading/chunks.ts';
import { LineSplitter } from '../reading/lines.ts';
import type { Line } from '../reading/lines.ts';
import { recordsIn } from '../reading/records.ts';
import { claudeFormat } from './records.ts';

const SUMMARY = /"type": ?"summary"/;
const VERSION = /"version": ?"(\d+)\.(\d+)\.(\d+)/;
const HEAD_BYTES = 16 * 1024;

/** Until early in 2.1, a session's title was a `summary` record, often written to a later session's file. */
export function mayBeTitledElsewhere(file: string): boolean {
  const head = bytesAt(file, 0, HEAD_BYTES).toString('latin1');
  const [major, minor = 0, patch = 0] = VERSION.exec(head)?.slice(1).map(Number) ?? [];
  if (major === undefined) return SUMMARY.test(head);
  return major < 2 || (major === 2 && (minor === 0 || (minor === 1 && patch < 100)));
}

/** The summaries in all of a folder's sessions, by the record that each leads up to. */
export function summariesIn(folder: string): Map<string, string> {
  const summaries = new Map<string, string>();
  function takeLine(line: Line): void {
    if (!SUMMARY.test(line.peek(0, 32))) return;
    for (const record of recordsIn(line, claudeFormat))
      if (record.kind === 'summary') summaries.set(record.leaf, record.title);
  }
  for (const name of fs.readdirSync(folder).sort()) {
    try {
      const file = name.endsWith('.jsonl') && describeFile(path.join(folder, name));
      const splitter = new LineSplitter(takeLine);
      if (file && mayBeTitledElsewhere(file.path))
        for (const chunk of plainChunks(file.path)) splitter.push(chunk);
    } catch {
      // An unreadable file is reported when its own turn comes.
    }
  }
  return summaries;
}
