import type { SessionPart, SessionPlan, SessionReader } from '../agent.ts';
import { chunksOf } from './chunks.ts';
import { LineSplitter } from './lines.ts';
import type { Line } from './lines.ts';
import { recordsIn } from './records.ts';
import type { Losses } from './records.ts';
import { Transcript } from './transcript.ts';
import type { TranscriptState } from './transcript.ts';

/** A place between turns in a session's last file, and all that it takes to read on from there. */
export interface Checkpoint {
  offset: number;
  transcript: TranscriptState;
  reader: unknown;
  losses: Losses;
}

/** Feeds a session's files through its agent's reader, and keeps track of where that could start again. */
export class SessionReading {
  readonly transcript: Transcript;
  readonly losses: Losses;
  checkpoint: Checkpoint | undefined;
  readonly #plan: SessionPlan;
  readonly #reader: SessionReader;
  #partIndex: number;
  #partEnded = false;
  #splitter: LineSplitter;

  constructor(plan: SessionPlan, from?: Checkpoint) {
    this.#plan = plan;
    this.checkpoint = from;
    this.transcript = new Transcript(from?.transcript);
    this.losses = { damaged: 0, oversized: 0, ...from?.losses };
    this.#reader = plan.createReader(this.transcript, from?.reader);
    this.#partIndex = from ? plan.parts.length - 1 : 0;
    this.#splitter = this.#splitFrom(from?.offset ?? 0);
  }

  get sessionId(): string | undefined {
    return this.#plan.sessionId;
  }

  /** The file that is being read. */
  get part(): SessionPart | undefined {
    return this.#plan.parts[this.#partIndex];
  }

  /** Where the whole lines that have been read end. */
  get offset(): number {
    return this.#splitter.offset;
  }

  get hasUnfinishedLine(): boolean {
    return this.#splitter.hasUnfinishedLine;
  }

  get mayHaveEnded(): boolean {
    return this.#reader.mayHaveEnded;
  }

  /** Reads to the end of what is there now, pausing after each chunk. Call it again when the last file has grown. */
  async *advance(): AsyncGenerator<void> {
    for (let part; (part = this.part); this.#partIndex++) {
      this.#splitter = this.#splitFrom(this.offset);
      for await (const chunk of chunksOf(part.path, this.offset)) {
        this.#splitter.push(chunk);
        if (this.transcript.isSubagent) return;
        if (this.#partEnded) break;
        yield;
      }
      if (this.#isOnLastPart) return this.#checkpointAt(this.offset);
      this.#splitter.finish();
      this.#splitter = this.#splitFrom(0);
      this.#partEnded = false;
    }
  }

  /** For a last line whose newline will not come. The reading cannot advance after it. */
  takeUnfinishedLine(): void {
    this.#splitter.finish();
  }

  handOver(includeOpenTurn: boolean): ReturnType<Transcript['handOver']> {
    this.#reader.settle?.();
    return this.transcript.handOver(includeOpenTurn);
  }

  get #isOnLastPart(): boolean {
    return this.#partIndex === this.#plan.parts.length - 1;
  }

  #splitFrom(offset: number): LineSplitter {
    return new LineSplitter((line) => this.#takeLine(line), offset);
  }

  #takeLine(line: Line): void {
    if (this.#partEnded || this.transcript.isSubagent) return;
    const { damaged, oversized } = this.losses;
    const records = recordsIn(line, this.#plan.format, this.losses);
    const isWhole =
      records.length === 1 && this.losses.damaged === damaged && this.losses.oversized === oversized;
    for (const record of records) {
      this.#partEnded ||= this.part?.endsAt?.(record) === true;
      if (this.#partEnded) return;
      if (this.#reader.opensTurn(record)) {
        this.transcript.finishTurn();
        if (isWhole) this.#checkpointAt(line.offset);
      }
      this.#reader.take(record);
    }
  }

  #checkpointAt(offset: number): void {
    if (!this.#isOnLastPart || this.transcript.hasOpenTurn) return;
    const reader = this.#reader.state();
    if (reader !== undefined)
      this.checkpoint = { offset, reader, transcript: this.transcript.state, losses: { ...this.losses } };
  }
}
