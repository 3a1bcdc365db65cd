import { diffLines } from '#shared/diffs.ts';
import { SECRET_MARK } from '#shared/model.ts';

/** A stretch must have this much to tell it from code that anyone might have written. */
const TELLING = { characters: 12, words: 3 };
/** A line that a file has more often says nothing about where a stretch is. */
const MOST_REPEATS = 20;

/** What is left of a line by another indentation, or by a formatter's taste in quotes and final signs. */
function essenceOf(line: string): string {
  return line.replace(/\s+/g, '').replaceAll("'", '"').replace(/[;,]$/, '');
}

export function isTelling(text: string): boolean {
  return (
    essenceOf(text).length >= TELLING.characters &&
    (text.match(/[\p{L}\p{N}]+/gu)?.length ?? 0) >= TELLING.words
  );
}

interface DiffLine {
  text: string;
  essence: string;
  /** It was added, and not only moved or indented anew. */
  isNew: boolean;
}

/** Lines `start` to `end` of a hunk, which stand in the file from its line `start + shift`. */
interface Stretch {
  start: number;
  end: number;
  shift: number;
}

/** Finds the lines that diffs have added in a file as it is now, wherever they have gone. Lines count from 0. */
export class LineFinder {
  readonly #essences: string[];
  readonly #places: Map<string, number[]>;

  constructor(lines: readonly string[]) {
    this.#essences = lines.map(essenceOf);
    this.#places = Map.groupBy(lines.keys(), (line) => this.#essences[line] ?? '');
  }

  has(line: string): boolean {
    return this.#places.has(essenceOf(line));
  }

  addedBy(diff: string): number[] {
    return hunksOf(diff).flatMap((hunk) => (hunk.some(({ isNew }) => isNew) ? this.#addedByHunk(hunk) : []));
  }

  #addedByHunk(hunk: DiffLine[]): number[] {
    const found = new Map<number, number>();
    const stretches = this.#stretchesOf(hunk).sort((a, b) => b.end - b.start - (a.end - a.start));
    const alike = Map.groupBy(stretches, ({ start, end }) => `${start} ${end}`);
    for (const [{ start = 0, end = 0, shift = 0 } = {}, twin] of alike.values()) {
      const text = hunk
        .slice(start, end)
        .map((line) => line.text)
        .join(' ');
      // With the same lines in two places, either may be someone else's.
      if (twin || !(isTelling(text) || end - start === hunk.length)) continue;
      for (let line = start; line < end; line++) if (!found.has(line)) found.set(line, line + shift);
    }
    // A replacement may begin or end in the middle of a line.
    for (const line of new Set([0, hunk.length - 1])) {
      const { text = '', essence = '', isNew } = hunk[line] ?? {};
      if (found.has(line) || !isNew || !isTelling(text)) continue;
      const [place, another] = this.#essences.flatMap((whole, index) =>
        whole.includes(essence) ? index : [],
      );
      if (place !== undefined && another === undefined) found.set(line, place);
    }
    return [...found].flatMap(([line, place]) => (hunk[line]?.isNew ? place : []));
  }

  #stretchesOf(hunk: DiffLine[]): Stretch[] {
    const stretches: Stretch[] = [];
    const reached = new Map<number, number>();
    const fits = (line: number, shift: number) =>
      isSameLine(hunk[line]?.essence, this.#essences[line + shift]);
    for (const [line, { essence }] of hunk.entries()) {
      const places = /[\p{L}\p{N}]/u.test(essence) ? (this.#places.get(essence) ?? []) : [];
      for (const place of places.length > MOST_REPEATS ? [] : places) {
        const shift = place - line;
        if (line < (reached.get(shift) ?? 0)) continue;
        let [start, end] = [line, line + 1];
        while (fits(start - 1, shift)) start--;
        while (fits(end, shift)) end++;
        reached.set(shift, end);
        stretches.push({ start, end, shift });
      }
    }
    return stretches;
  }
}

const MARK = essenceOf(SECRET_MARK);

/** The file still has what redaction took out of the diff. */
function isSameLine(kept: string | undefined, now: string | undefined): boolean {
  if (kept === undefined || now === undefined) return false;
  if (!kept.includes(MARK)) return kept === now;
  const parts = kept.split(MARK);
  return now.startsWith(parts[0] ?? '') && now.endsWith(parts.at(-1) ?? '');
}

/** Each hunk as the file read after the edit. */
function hunksOf(diff: string): DiffLine[][] {
  const lines = diffLines(diff).map((line) => ({ ...line, essence: essenceOf(line.text) }));
  const removed = new Set(lines.flatMap(({ sign, essence }) => (sign === '-' ? essence : [])));
  const hunks: DiffLine[][] = [[]];
  for (const { sign, text, essence } of lines) {
    if (sign === '') hunks.push([]);
    else if (sign !== '-')
      hunks.at(-1)?.push({ text, essence, isNew: sign === '+' && !removed.has(essence) });
  }
  return hunks;
}
