import fs from 'node:fs';
import path from 'node:path';
import type { SideFile } from '../agent.ts';
import { chunksOf } from './chunks.ts';
import { parseObject } from './json.ts';
import type { JsonObject } from './json.ts';
import { LineSplitter } from './lines.ts';
import type { Line } from './lines.ts';

/** How an agent's lines become its records. */
export interface RecordFormat<Item> {
  /** The bytes that its conversation records begin with. Inside a line, they may be a record glued on. */
  opening: Buffer;
  /** Matches the beginning of every kind of record that is worth salvaging. Needs the `g` flag. */
  openings: RegExp;
  /** Classifies a line by a few of its bytes. Undefined when it must be parsed. */
  skim(line: Line): Item | undefined;
  classify(record: JsonObject): Item;
}

export interface Losses {
  /** Lines with bytes that were not a whole record. */
  damaged: number;
  /** Records too large to parse. */
  oversized: number;
}

const CLOSING_BRACE = 0x7d;

/** Nearly always one record. A blank line has none, and a damaged one has those that are still whole. */
export function recordsIn<Item>(
  line: Line,
  format: RecordFormat<Item>,
  losses: Losses = { damaged: 0, oversized: 0 },
): Item[] {
  const skimmed = format.skim(line);
  if (skimmed !== undefined && (line.overflowed || looksWhole(line, format))) return [skimmed];
  if (line.overflowed) {
    losses.oversized++;
    return [];
  }
  const text = line.text();
  const record = parseObject(text);
  const records = record ? [record] : salvage(text, format.openings, losses);
  return records.map((each) => format.classify(each));
}

function looksWhole(line: Line, { opening }: RecordFormat<unknown>): boolean {
  return !line.hasNul && line.byteAt(-1) === CLOSING_BRACE && line.indexOf(opening, 1) === -1;
}

// Each false start can cost a pass over the rest of the line.
const MOST_FALSE_STARTS = 50;

function salvage(line: string, openings: RegExp, losses: Losses): JsonObject[] {
  const text = line.trim(); // Takes a byte order mark too.
  const records: JsonObject[] = [];
  let accounted = 0;
  let hasGap = false;
  let falseStarts = 0;
  for (let start = 0; start < text.length && falseStarts < MOST_FALSE_STARTS;) {
    const end = endOfObject(text, start);
    const record = end === undefined ? undefined : parseObject(text.slice(start, end));
    if (record && end !== undefined) {
      hasGap ||= text.slice(accounted, start).trim() !== '';
      records.push(record);
      accounted = end;
    } else falseStarts++;
    openings.lastIndex = Math.max(accounted, start + 1);
    start =
      text[accounted] === '{' && accounted > start ? accounted : (openings.exec(text)?.index ?? text.length);
  }
  if (hasGap || accounted < text.length) losses.damaged++;
  return records;
}

function endOfObject(text: string, start: number): number | undefined {
  if (text[start] !== '{') return undefined;
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '\0') break;
    if (character === '"') inString = !inString;
    else if (inString) index += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  return undefined;
}

/** Visits every line of a file, the last one too if it has no newline. */
async function visitLines(file: string, visit: (line: Line) => void): Promise<void> {
  const splitter = new LineSplitter(visit);
  for await (const chunk of chunksOf(file)) splitter.push(chunk);
  splitter.finish();
}

/** The entries of a side file in each of the roots that has one. */
export async function readSideFile<Entry>(side: SideFile<Entry>, roots: string[]): Promise<Entry[]> {
  const format: RecordFormat<Entry | undefined> = {
    opening: Buffer.from('{"'),
    openings: /\{"/g,
    skim: () => undefined,
    classify: (record) => side.entry(record),
  };
  const entries: Entry[] = [];
  for (const file of roots.map((root) => path.join(root, side.address)).filter(fs.existsSync)) {
    await visitLines(file, (line) => {
      for (const entry of recordsIn(line, format)) if (entry) entries.push(entry);
    });
  }
  return entries;
}
