import { plainChunks } from '../reading/chunks.ts';
import { isOverLimits, parseObject } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';
import { describeFile } from '../reading/session-files.ts';
import type { RecordFormat } from './format.ts';
import { LineSplitter } from './lines.ts';
import type { Line } from './lines.ts';

/** A line is `damaged` when it has bytes that are not a whole record. */
export type Loss = 'damaged' | 'too-large';

const CLOSING_BRACE = 0x7d;

/** Nearly always one record. A blank line has none, and a damaged one has those that are still whole. */
export function recordsIn<Item>(
  line: Line,
  format: RecordFormat<Item>,
  onLoss?: (loss: Loss) => void,
): Item[] {
  const skimmed = format.skim(line);
  if (skimmed !== undefined && (line.overflowed || looksWhole(line, format))) return [skimmed];
  const text = line.overflowed ? '' : line.text();
  const record = parseObject(text);
  if (record) return [format.classify(record)];
  if (line.overflowed || isOverLimits(text)) {
    onLoss?.('too-large');
    return [];
  }
  const { records, isDamaged } = salvage(text, format.openings);
  if (isDamaged) onLoss?.('damaged');
  return records.map((each) => format.classify(each));
}

function looksWhole(line: Line, { opening }: RecordFormat<unknown>): boolean {
  return !line.hasNul && line.byteAt(-1) === CLOSING_BRACE && line.indexOf(opening, 1) === -1;
}

// Each false start can cost a pass over the rest of the line.
const MOST_FALSE_STARTS = 50;

function salvage(line: string, openings: RegExp): { records: JsonObject[]; isDamaged: boolean } {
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
  return { records, isDamaged: hasGap || accounted < text.length };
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

const ANY_RECORD: RecordFormat<JsonObject> = {
  opening: Buffer.from('{"'),
  openings: /\{"/g,
  skim: () => undefined,
  classify: (record) => record,
};

/** For an index or a log beside the sessions. A missing file has none. */
export function* recordsOfFile(file: string): Generator<JsonObject> {
  if (!describeFile(file)) return;
  const records: JsonObject[][] = [];
  const splitter = new LineSplitter((line) => records.push(recordsIn(line, ANY_RECORD)));
  for (const chunk of plainChunks(file)) {
    splitter.push(chunk);
    yield* records.splice(0).flat();
  }
  splitter.finish();
  yield* records.flat();
}
