import fs from 'node:fs';
import path from 'node:path';
import { LineSplitter } from '../json-lines/lines.ts';
import type { Line } from '../json-lines/lines.ts';
import { recordsIn } from '../json-lines/records.ts';
import { bytesAt, plainChunks } from '../reading/chunks.ts';
import { describeFile } from '../reading/session-files.ts';
import { claudeFormat } from './records.ts';

const SUMMARY = /"type": ?"summary"/;
const VERSION = /"version": ?"(\d+)\.(\d+)\.(\d+)/;
const HEAD_BYTES = 16 * 1024;

/** Until early in 2.1, a session's title was a `summary` record, often written to a later session's file. */
export class FolderSummaries {
  readonly #folder: string;
  #found: { summaries: Map<string, string>; sessions: string[] } | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** The summaries that may title a file, by the record that each leads up to. */
  mayTitle(file: string): Map<string, string> {
    return isOld(file) ? this.#search().summaries : new Map();
  }

  /** The sessions that a summary here may title. Only the first to ask is told, as once is enough. */
  takeSessions(): string[] {
    return this.#search().sessions.splice(0);
  }

  #search() {
    if (this.#found) return this.#found;
    const summaries = new Map<string, string>();
    const sessions: string[] = [];
    function takeLine(line: Line): void {
      if (!SUMMARY.test(line.peek(0, 32))) return;
      for (const record of recordsIn(line, claudeFormat))
        if (record.kind === 'summary') summaries.set(record.leaf, record.title);
    }
    for (const name of fs.readdirSync(this.#folder).sort()) {
      try {
        const file = path.join(this.#folder, name);
        if (!name.endsWith('.jsonl') || !describeFile(file) || !isOld(file)) continue;
        sessions.push(path.basename(name, '.jsonl'));
        const splitter = new LineSplitter(takeLine);
        for (const chunk of plainChunks(file)) splitter.push(chunk);
      } catch {
        // An unreadable file is reported when its own turn comes.
      }
    }
    return (this.#found = { summaries, sessions });
  }
}

function isOld(file: string): boolean {
  const head = bytesAt(file, 0, HEAD_BYTES).toString('latin1');
  const [major, minor = 0, patch = 0] = VERSION.exec(head)?.slice(1).map(Number) ?? [];
  if (major === undefined) return SUMMARY.test(head);
  return major < 2 || (major === 2 && (minor === 0 || (minor === 1 && patch < 100)));
}
