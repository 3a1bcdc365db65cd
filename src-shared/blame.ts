import type { FileChange, LineRange } from './api/work.ts';

/** "line 4", "lines 4-9, 12". */
export function describeLines(ranges: readonly LineRange[]): string {
  const all = ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`));
  return `${all.length === 1 && typeof all[0] === 'number' ? 'line' : 'lines'} ${all.join(', ')}`;
}

/** Says no more than the evidence shows. */
export function describeChange({ evidence, lines }: FileChange): string {
  if (evidence === 'content') return `Wrote ${describeLines(lines)}`;
  if (evidence === 'commit') return `Committed ${describeLines(lines)}`;
  return lines.length > 0
    ? `Edited the file, but is not known to have written ${describeLines(lines)}`
    : 'Edited the file';
}
