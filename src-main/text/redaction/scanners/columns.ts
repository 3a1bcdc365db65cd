import { meaningOf } from '../names.ts';
import { endOf, matchAt } from '../patterns.ts';
import { readValue } from '../reading.ts';
import { Bar, isSecret } from '../values.ts';
import type { Report } from './scanner.ts';

/** A name that ends a cell, or ends the line of a row. */
const CELL_END = /"?,(?=["A-Za-z])| {0,40}\||"?\r?\n(?<=,"?[\w -]{1,40}"?\r?\n)/y;
const LINE_SO_FAR = /(?<=(?:^|\n)([^\n]{0,300}))/y;
const LINE = /([^\n]{1,1000})(?:\n|$)/y;
const HEADING = /^[\s>+]*["*`]*([A-Za-z][\w -]{0,40}?)["*`]*\s*$/;
const BLANK = /^[\s>+]*$/;

/**
 * If the name that ends at an offset heads a column of a CSV or Markdown table, reports the secrets in all
 * the table's columns. Returns the offset up to which there is no other table.
 */
export function scanColumns(text: string, nameEnd: number, report: Report): number {
  if (!matchAt(CELL_END, text, nameEnd)) return nameEnd;
  const lineSoFar = matchAt(LINE_SO_FAR, text, nameEnd)?.[1];
  const header = lineSoFar === undefined ? null : matchAt(LINE, text, nameEnd - lineSoFar.length);
  if (!header) return nameEnd + 300;

  const separator = header[0].includes('|') ? '|' : ',';
  const headings = header[0].split(separator);
  let end = endOf(header);
  if (!headings.every((heading) => BLANK.test(heading) || HEADING.test(heading))) return end;
  const meanings = headings.map((heading) => meaningOf(HEADING.exec(heading)?.[1] ?? '', ''));

  for (let row; (row = matchAt(LINE, text, end)); end = endOf(row)) {
    const cells = row[0].split(separator);
    if (cells.length !== headings.length) break;
    let offset = 0;
    for (const [column, cell] of cells.entries()) {
      const meaning = meanings[column];
      const value = meaning && readValue(cell, cell.length - cell.trimStart().length);
      if (value && isSecret(value, meaning.chosen ? Bar.mixed : Bar.random)) {
        report(end + offset + value.start, end + offset + value.end, meaning.kind);
      }
      offset += cell.length + separator.length;
    }
  }
  return end;
}
