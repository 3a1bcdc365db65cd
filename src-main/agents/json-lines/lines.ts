import { LongLine } from './long-line.ts';

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** One line, not yet decoded. It points into a chunk, so it must not be kept. */
export class Line {
  readonly #bytes: Buffer;
  readonly #start: number;
  readonly #end: number;
  /** Where it begins in its file. */
  readonly offset: number;
  /** Whether it holds a NUL, which only a crash writes. */
  hasNul = false;
  /** Only its beginning is here. */
  overflowed = false;

  constructor(bytes: Buffer, start: number, end: number, offset: number) {
    this.#bytes = bytes;
    this.#start = start;
    this.#end = end > start && bytes[end - 1] === CARRIAGE_RETURN ? end - 1 : end;
    this.offset = offset;
  }

  get length(): number {
    return this.#end - this.#start;
  }

  /** Negative places count from the end. */
  byteAt(place: number): number | undefined {
    return this.#bytes[place < 0 ? this.#end + place : this.#start + place];
  }

  /** One character for each byte, which is quick and enough to match ASCII keys and ids. */
  peek(from: number, length: number): string {
    const start = this.#start + Math.max(0, from);
    return this.#bytes.toString('latin1', start, Math.min(this.#end, start + length));
  }

  text(length = this.length): string {
    return this.#bytes.toString('utf8', this.#start, this.#start + length);
  }

  holds(needle: Buffer, before: number): boolean {
    return this.#bytes.subarray(this.#start, this.#start + before).includes(needle);
  }

  indexOf(needle: Buffer, from = 0): number {
    const start = this.#start;
    const found = this.#bytes.indexOf(needle, start + from);
    return found === -1 || found >= this.#end ? -1 : found - start;
  }
}

/** Cuts chunks into lines at the byte LF and nowhere else, in bounded memory. */
export class LineSplitter {
  readonly #visit: (line: Line) => void;
  #unfinished: LongLine | undefined;
  #received: number;
  /** Where the first line that has not been visited begins. */
  offset: number;

  constructor(visit: (line: Line) => void, offset = 0) {
    this.#visit = visit;
    this.offset = this.#received = offset;
  }

  get hasUnfinishedLine(): boolean {
    return this.#unfinished !== undefined;
  }

  push(chunk: Buffer): void {
    const anyNul = chunk.includes(0);
    let start = 0;
    for (let end; (end = chunk.indexOf(LINE_FEED, start)) !== -1; start = end + 1) {
      if (this.#unfinished) {
        this.#unfinished.add(chunk.subarray(0, end));
        this.finish();
      } else {
        const line = new Line(chunk, start, end, this.offset);
        line.hasNul = anyNul && chunk.subarray(start, end).includes(0);
        this.#visit(line);
      }
      this.offset = this.#received + end + 1;
    }
    if (start < chunk.length) (this.#unfinished ??= new LongLine()).add(chunk.subarray(start));
    this.#received += chunk.length;
  }

  /** Visits a last line that has no newline. */
  finish(): void {
    const gathered = this.#unfinished;
    if (!gathered) return;
    const { bytes, overflowed } = gathered;
    const line = new Line(bytes, 0, bytes.length, this.offset);
    line.hasNul = bytes.includes(0);
    line.overflowed = overflowed;
    this.#unfinished = undefined;
    this.#visit(line);
    gathered.release();
  }
}
