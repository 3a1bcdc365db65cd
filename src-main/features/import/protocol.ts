import { deserialize, serialize } from 'node:v8';
import type { ImportProblem } from '#shared/api/import.ts';
import type { ImportWindow, SkipReason } from '#shared/import-labels.ts';
import type { AgentId } from '#shared/model.ts';
import type { Session, SessionFile } from '../../agents/agent.ts';
import type { Discovery } from '../../agents/discovery.ts';
import type { Checkpoint } from '../../agents/reading/session-reading.ts';
import type { Inheritance, UndoneMark } from '../../agents/reading/transcript.ts';
import type { ForgetRules } from '../../text/cleaning/fingerprints.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import type { Arrival, ChatFacts, RawMessage } from '../../text/messages/arrival.ts';

/** A checkpoint, and a checksum of the bytes before it that shows whether the file is still the same. */
export interface Cursor extends Checkpoint {
  checksum: number;
}

/** One session for a parser thread to read. */
export interface Job {
  session: Session;
  roots: string[];
  /** It is skipped unless it has a message from this time or later. */
  since: number;
  /** Where the last reading stopped, if this one may go on from there. */
  previous?: { files: SessionFile[]; cursor: Cursor | undefined };
  /** When the files were first seen as they are now. A file's own time can lie in the future. */
  seenAt: number;
}

/** Some of a session's messages, with the position that is saved in the same transaction. */
export interface Piece extends Arrival {
  session: Session;
  marks: UndoneMark[];
  inherits?: Inheritance;
  /** See `Transcript`. 0 when this piece does not tell. */
  generation: number;
  cursor?: Cursor;
  /** Set on the last piece. */
  ending?: Ending;
}

/** Pieces wait as bytes. As objects they would outlive many garbage collections, on both threads. */
export type PackedPiece = Uint8Array;
export const pack: (piece: Piece) => PackedPiece = serialize;
export const unpack: (packed: PackedPiece) => Piece = deserialize;

export interface Ending {
  skipped?: SkipReason;
  failed?: boolean;
  /** When its open turn will have been silent for long enough. */
  dueAt?: number;
  activeAt: number;
  titlesOthers: boolean;
  unknownRecords: number;
  problems: ImportProblem[];
}

export interface Place {
  agent: AgentId;
  roots: string[];
}

/** A session that is in the prompt log and has no file. */
export interface SweptSession {
  id: string;
  activeAt: number;
}

/** What the importer may ask of a parser thread. */
export interface ParserMethods {
  scan(input: Place & { under?: string }): Discovery;
  /** Adds jobs to the thread's list, and answers with the next pieces. Answers come in the order of the calls. */
  read(input: { jobs: Job[]; rules: ForgetRules }): Promise<PackedPiece[]>;
  titles(input: Place): Promise<Map<string, string>>;
  count(input: Place & { starts: Record<ImportWindow, number> }): Promise<Record<ImportWindow, number>>;
  swept(input: Place): Promise<SweptSession[]>;
  rescue(input: Place & { sessionIds: string[] }): Promise<{ chat: ChatFacts; messages: RawMessage[] }[]>;
}

export function keyOf({ agent, id }: Pick<Session, 'agent' | 'id'>): string {
  return `${agent} ${id}`;
}

export function factsOf(source: AgentId, sessionId: string): ChatFacts {
  return { id: chatIdOf(source, sessionId), source, sessionId };
}

export function emptyPiece(session: Session, ending?: Partial<Ending>): Piece {
  return {
    session,
    chat: factsOf(session.agent, session.id),
    messages: [],
    marks: [],
    generation: 0,
    ending: ending && { activeAt: 0, titlesOthers: false, unknownRecords: 0, problems: [], ...ending },
  };
}
