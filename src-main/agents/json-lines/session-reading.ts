import type { ImportProblem } from '#shared/api/import.ts';
import { count } from '#shared/text.ts';
import { chunksOf } from '../reading/chunks.ts';
import { JSON_LIMITS } from '../reading/json.ts';
import { SILENCE_MS, Transcript } from '../reading/transcript.ts';
import type { TranscriptState } from '../reading/transcript.ts';
import type { Portion, ReadOptions, Trace } from '../sessions.ts';
import type { RecordFormat, SessionPart, SessionPlan, SessionReader, Timed, TraceFormat } from './format.ts';
import { LineSplitter } from './lines.ts';
import type { Line } from './lines.ts';
import { RECORD_LIMIT_MB } from './long-line.ts';
import { recordsIn } from './records.ts';
import type { Loss } from './records.ts';

/** A place between turns in a session's last file, and all that it takes to read on from there. */
export interface Checkpoint {
  offset: number;
  /** How many lines come before it. */
  lines: number;
  transcript: TranscriptState;
  reader: unknown;
  losses: Losses;
}

/** How many lines were lost in each way, and where the first of them is. */
type Losses = Partial<Record<Loss, { lines: number; part: number; first: number }>>;

interface Start {
  from?: Checkpoint;
  /** A checkpoint that no longer fits the files. */
  lost?: Checkpoint;
  onTrace?: ReadOptions['onTrace'];
}

/** Feeds a session's files through its agent's reader, and keeps track of where that could start again. */
export class SessionReading {
  readonly transcript: Transcript;
  checkpoint: Checkpoint | undefined;
  readonly #parts: SessionPart[];
  readonly #format: RecordFormat<Timed & { traces?: Trace[] }>;
  readonly #reader: SessionReader;
  readonly #onTrace: Start['onTrace'];
  #losses: Losses;
  #partIndex: number;
  #partEnded = false;
  #lines: number;
  #splitter: LineSplitter;

  constructor(plan: SessionPlan, { from, lost, onTrace }: Start = {}) {
    this.#parts = plan.parts;
    this.#format = onTrace && plan.traces ? withTraces(plan.format, plan.traces) : plan.format;
    this.#onTrace = onTrace;
    this.checkpoint = from;
    this.transcript = new Transcript(from?.transcript);
    this.#losses = from?.losses ?? {};
    this.#reader = plan.createReader(this.transcript, { resumed: from?.reader, earlier: lost?.reader });
    this.#partIndex = from ? plan.parts.length - 1 : 0;
    this.#lines = from?.lines ?? 0;
    this.#splitter = this.#splitFrom(from?.offset ?? 0);
  }

  /** The file that is being read. */
  get file(): string {
    return this.#parts[this.#partIndex]?.path ?? '';
  }

  /** Where the whole lines that have been read end. */
  get offset(): number {
    return this.#splitter.offset;
  }

  /** Reads to the end of what is there now, pausing after each chunk. Call it again when the last file has grown. */
  async *advance(): AsyncGenerator<void> {
    for (; ; this.#partIndex++) {
      this.#splitter = this.#splitFrom(this.offset);
      for await (const chunk of chunksOf(this.file, this.offset)) {
        this.#splitter.push(chunk);
        if (this.transcript.isSubagent) return;
        if (this.#partEnded) break;
        yield;
      }
      if (this.#isOnLastPart) return this.#checkpointAt(this.offset, this.#lines);
      this.#splitter.finish();
      this.#splitter = this.#splitFrom(0);
      this.#lines = 0;
      this.#reader.startNextFile?.();
      this.#partEnded = false;
    }
  }

  /** For a last line whose newline will not come. The reading cannot advance after it. */
  takeUnfinishedLine(): void {
    this.#splitter.finish();
  }

  portion(): Portion {
    this.#reader.settle?.();
    return this.transcript.portion();
  }

  lastPortion(quietSince: number): Portion {
    this.#reader.settle?.();
    const portion = this.transcript.lastPortion(quietSince, this.#reader.mayHaveEnded);
    const { ending } = portion;
    if (ending.isSubagent) return portion;
    if (this.#splitter.hasUnfinishedLine) ending.dueAt ??= Math.ceil(quietSince + SILENCE_MS.unfinished);
    ending.problems = this.#problems();
    return portion;
  }

  get #isOnLastPart(): boolean {
    return this.#partIndex >= this.#parts.length - 1;
  }

  #splitFrom(offset: number): LineSplitter {
    return new LineSplitter((line) => this.#takeLine(line), offset);
  }

  #takeLine(line: Line): void {
    if (this.#partEnded || this.transcript.isSubagent) return;
    this.#lines++;
    const losses = this.#losses;
    const records = recordsIn(line, this.#format, this.#noteLoss);
    for (const record of records) {
      this.#partEnded ||= this.#parts[this.#partIndex]?.endsAt?.(record) === true;
      if (this.#partEnded) return;
      if (this.#reader.opensTurn(record)) {
        this.transcript.finishTurn();
        if (records.length === 1 && losses === this.#losses) this.#checkpointAt(line.offset, this.#lines - 1);
      }
      this.#reader.take(record);
      for (const trace of record.traces ?? []) this.#onTrace?.(trace, this.transcript.position);
    }
  }

  readonly #noteLoss = (loss: Loss): void => {
    const before = this.#losses[loss] ?? { lines: 0, part: this.#partIndex, first: this.#lines };
    this.#losses = { ...this.#losses, [loss]: { ...before, lines: before.lines + 1 } };
  };

  #checkpointAt(offset: number, lines: number): void {
    if (!this.#isOnLastPart || this.transcript.hasOpenTurn) return;
    const reader = this.#reader.state();
    if (reader !== undefined)
      this.checkpoint = { offset, lines, reader, transcript: this.transcript.state, losses: this.#losses };
  }

  #problems(): ImportProblem[] {
    const problems = (['damaged', 'too-large'] as const).flatMap((kind): ImportProblem[] => {
      const { lines, part, first } = this.#losses[kind] ?? { lines: 0, part: 0, first: 0 };
      const where = `${lines > 1 ? 'the first ' : ''}on line ${first}`;
      const cause = `Skipped ${LOSS_WORDS[kind](lines)}, ${where}. The rest was read.`;
      return lines > 0 ? [{ path: this.#parts[part]?.path ?? this.file, kind, cause }] : [];
    });
    if (this.transcript.mayBeNewFormat) {
      const cause = 'It seems to hold a conversation, but no prompt was found. The format may be new.';
      problems.push({ path: this.file, kind: 'new-format', cause });
    }
    return problems;
  }
}

const LOSS_WORDS: Record<Loss, (lines: number) => string> = {
  damaged: (lines) => count(lines, 'damaged record'),
  'too-large': (lines) =>
    `${count(lines, 'record')} over the limit of ${RECORD_LIMIT_MB} MB, ${count(JSON_LIMITS.values, 'value')} ` +
    `or ${JSON_LIMITS.depth} levels of nesting`,
};

/** The same format, which also parses the lines with traces. */
function withTraces(format: RecordFormat<Timed>, traces: TraceFormat): RecordFormat<Timed> {
  return {
    ...format,
    skim: (line) => (!line.overflowed && traces.mayBeIn(line) ? undefined : format.skim(line)),
    classify: (json) => ({ ...format.classify(json), traces: traces.find(json) }),
  };
}
