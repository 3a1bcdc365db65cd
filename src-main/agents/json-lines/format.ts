import type { JsonObject } from '../reading/json.ts';
import type { Transcript } from '../reading/transcript.ts';
import type { SessionFacts, Trace } from '../sessions.ts';
import type { Line } from './lines.ts';

/** How an agent's lines become its records. `Item` is the agent's own idea of one. */
export interface RecordFormat<Item> {
  /** The bytes that its conversation records begin with. Inside a line, they may be a record glued on. */
  opening: Buffer;
  /** Matches the beginning of every kind of record that is worth salvaging. Needs the `g` flag. */
  openings: RegExp;
  /** Classifies a line by a few of its bytes. Undefined when it must be parsed. */
  skim(line: Line): Item | undefined;
  classify(record: JsonObject): Item;
}

export interface TraceFormat {
  /** True for a line that import only skims, but that may hold traces. */
  mayBeIn(line: Line): boolean;
  find(record: JsonObject): Trace[];
}

/** A record of a session, with its time if it has one. */
export interface Timed {
  kind: string;
  at?: number;
}

/** How to read one session. `State` is that of its reader. */
export interface SessionPlan<Item extends Timed = Timed, State = unknown> {
  /** For files that say which session they are, whatever they have been renamed to. */
  sessionId?: string;
  /** What the agent keeps outside these files. It wins over what they say. */
  facts?: SessionFacts;
  format: RecordFormat<Item>;
  traces?: TraceFormat;
  /** In reading order. Only the last is expected to grow. */
  parts: SessionPart<Item>[];
  /** With `resumed` state, the reader goes on from where that was taken. `earlier` state is that of a lost place. */
  createReader(
    transcript: Transcript,
    states: { resumed?: State; earlier?: State },
  ): SessionReader<Item, State>;
}

export interface SessionPart<Item = Timed> {
  path: string;
  /** For another session's file: true for the first record that is no longer part of this session. */
  endsAt?(record: Item): boolean;
}

/** Turns records into a transcript. It throws `NeedsWholeSession` when a record reaches back before its state. */
export interface SessionReader<Item = Timed, State = unknown> {
  /** Whether this record finishes the turn before it. */
  opensTurn(record: Item): boolean;
  take(record: Item): void;
  startNextFile?(): void;
  /** Called before messages are handed over, for what can be told only in hindsight. */
  settle?(): void;
  /** Small, plain and free of chat text. Undefined where reading could not be picked up again. */
  state(): State | undefined;
  /** Whether the open turn may be over already, in a format that does not mark the end. */
  readonly mayHaveEnded: boolean;
}

export class NeedsWholeSession extends Error {}
