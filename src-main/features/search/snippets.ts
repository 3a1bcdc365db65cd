import type { Range, Snippet } from '#shared/api/search.ts';
import type { Occurrence } from './matcher.ts';

type Weighed = Occurrence<{ importance: number }>;

/** How far an edge may move so as not to cut a word. */
const LONGEST_WORD = 24;

/** About `length` characters, centred on the stretch that has the most of the query. */
export function snippetOf(line: string, occurrences: readonly Weighed[], length: number): Snippet {
  const [first, last] = richestStretch(occurrences, length * 0.8);
  const centred = Math.round((first + last - length) / 2);
  const roughStart = Math.min(first, Math.max(0, Math.min(centred, line.length - length)));
  const start = startOfWord(line, roughStart, first);
  const end = endOfWord(line, Math.min(line.length, roughStart + length), last);
  const lead = start > 0 ? '…' : '';
  const inside = occurrences.filter((found) => found.start < end && found.end > start);
  const shifted = (offset: number) => Math.min(Math.max(offset, start), end) - start + lead.length;
  return {
    snippet: `${lead}${line.slice(start, end)}${end < line.length ? '…' : ''}`.toWellFormed(),
    highlights: merged(inside.map((found) => [shifted(found.start), shifted(found.end)])),
  };
}

function richestStretch(occurrences: readonly Weighed[], length: number): Range {
  let best = { worth: 0, range: [0, 0] as Range };
  for (const [index, { start }] of occurrences.entries()) {
    const seen = new Set<Weighed['of']>();
    let worth = 0;
    let end = start;
    for (let next = index, found; (found = occurrences[next]); next++) {
      if (next > index && found.end > start + length) break;
      if (seen.has(found.of)) continue;
      seen.add(found.of);
      worth += found.of.importance;
      end = Math.max(end, found.end);
    }
    if (worth > best.worth + 1e-9) best = { worth, range: [start, end] };
  }
  return best.range;
}

function startOfWord(line: string, offset: number, atMost: number): number {
  if (offset === 0) return 0;
  const start = line.indexOf(' ', offset - 1) + 1;
  return start > 0 && start <= Math.min(atMost, offset + LONGEST_WORD) ? start : offset;
}

function endOfWord(line: string, offset: number, atLeast: number): number {
  if (offset === line.length) return offset;
  const end = line.lastIndexOf(' ', offset);
  return end >= Math.max(atLeast, offset - LONGEST_WORD) ? end : offset;
}

export function merged(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [start, end] of ranges) {
    const previous = result.at(-1);
    if (previous && start <= previous[1]) previous[1] = Math.max(previous[1], end);
    else result.push([start, end]);
  }
  return result;
}
