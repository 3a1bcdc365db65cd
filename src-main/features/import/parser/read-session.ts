import fs from 'node:fs';
import type { ImportProblem } from '#shared/api/import.ts';
import { count } from '#shared/text.ts';
import { NeedsWholeSession } from '../../../agents/agent.ts';
import type { SessionOpener, SessionPlan } from '../../../agents/agent.ts';
import { unreadable } from '../../../agents/discovery.ts';
import { RECORD_LIMIT_BYTES } from '../../../agents/reading/long-line.ts';
import { SessionReading } from '../../../agents/reading/session-reading.ts';
import { isGone } from '../../../platform/files/errors.ts';
import type { RawMessage } from '../../../text/messages/arrival.ts';
import { emptyPiece, factsOf } from '../protocol.ts';
import type { Ending, Job, Piece } from '../protocol.ts';
import { cursorOf } from './resume.ts';
import type { Resumer } from './resume.ts';

/** A piece before it is cleaned. */
export type RawPiece = Omit<Piece, 'messages'> & { messages: RawMessage[] };

const PIECE_CHARACTERS = 200_000;

/** How long a file must be silent before its open turn is imported. */
const SILENCE_MS = { unfinished: 10 * 60_000, unmarked: 5_000 };

/** A turn longer than this is handed over as it goes, to bound the memory. */
const MOST_OPEN_MESSAGES = 5_000;

/** What is new in a session, in pieces. The last has an `ending`, even if the session cannot be read. */
export async function* readSession(
  job: Job,
  open: SessionOpener,
  resumer: Resumer,
): AsyncGenerator<RawPiece> {
  try {
    const plan = await open(job.session);
    const activeAt = job.since > 0 ? await activityUpTo(job.since, plan) : job.since;
    if (activeAt < job.since) yield emptyPiece(job.session, { skipped: 'window', activeAt });
    else yield* readPlanned(job, plan, resumer);
  } catch (error) {
    // A file that has just been moved or compressed is found again under its new name.
    const problems = isGone(error) ? [] : [unreadable(job.session.files.at(-1)?.path ?? '', error)];
    yield emptyPiece(job.session, { failed: true, problems });
  }
}

/** A file's time also moves when a session is only opened, or copied. Its messages tell the truth. */
async function activityUpTo(since: number, plan: SessionPlan): Promise<number> {
  const reading = new SessionReading(plan);
  for await (const _ of reading.advance()) {
    if (reading.transcript.activeAt >= since) break;
    reading.handOver(true);
  }
  return reading.transcript.isSubagent ? since : reading.transcript.activeAt;
}

async function* readPlanned(job: Job, plan: SessionPlan, resumer: Resumer): AsyncGenerator<RawPiece> {
  const resumed = resumer.resume(job, plan);
  try {
    if (resumed) return yield* piecesOf(job, resumed, resumer);
  } catch (error) {
    if (!(error instanceof NeedsWholeSession)) throw error;
  }
  yield* piecesOf(job, new SessionReading(plan), resumer);
}

async function* piecesOf(job: Job, reading: SessionReading, resumer: Resumer): AsyncGenerator<RawPiece> {
  const { transcript } = reading;
  function handOver(includeOpenTurn: boolean, ending?: Ending): RawPiece {
    return {
      session: job.session,
      chat: { ...factsOf(job.session.agent, reading.sessionId ?? job.session.id), ...transcript.facts },
      ...reading.handOver(includeOpenTurn),
      generation: transcript.generation,
      cursor: cursorOf(reading),
      ending,
    };
  }

  for await (const _ of reading.advance())
    if (transcript.heldCharacters >= PIECE_CHARACTERS)
      yield handOver(transcript.openMessages > MOST_OPEN_MESSAGES);
  if (transcript.isSubagent) return yield emptyPiece(job.session, { skipped: 'subagent' });

  const silentSince = Math.min(job.seenAt, fs.statSync(reading.part?.path ?? '').mtimeMs);
  const isPast = (silence: number) => Date.now() >= silentSince + silence;
  const isAbandoned = isPast(SILENCE_MS.unfinished);
  if (isAbandoned) reading.takeUnfinishedLine();
  else resumer.keep(job, reading);

  const silence = reading.mayHaveEnded ? SILENCE_MS.unmarked : SILENCE_MS.unfinished;
  const isOver = isPast(silence);
  const wait =
    transcript.hasOpenTurn && !isOver ? silence : reading.hasUnfinishedLine && SILENCE_MS.unfinished;
  const { titlesOthers } = transcript;
  transcript.titlesOthers = false; // A reading that is kept says so only once.
  yield handOver(isOver, {
    dueAt: wait ? Math.ceil(silentSince + wait) : undefined,
    activeAt: transcript.activeAt,
    titlesOthers,
    unknownRecords: transcript.unknownRecords,
    problems: problemsOf(reading),
  });
}

function problemsOf({ losses: { damaged, oversized }, transcript, part }: SessionReading): ImportProblem[] {
  const problems: ImportProblem[] = [];
  const add = (kind: ImportProblem['kind'], cause: string) =>
    problems.push({ path: part?.path ?? '', kind, cause });
  if (damaged > 0) add('damaged', `Skipped ${count(damaged, 'damaged record')}. The rest was read.`);
  if (oversized > 0) {
    const limit = `${RECORD_LIMIT_BYTES / 1024 / 1024} MB`;
    add('too-large', `Skipped ${count(oversized, 'record')} over the limit of ${limit}. The rest was read.`);
  }
  if (transcript.sawConversation && !transcript.state.prompted)
    add('new-format', 'It seems to hold a conversation, but no prompt was found. The format may be new.');
  return problems;
}
