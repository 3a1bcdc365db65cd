import fs from 'node:fs';
import type { ImportProblem } from '#shared/api/import.ts';
import { count } from '#shared/text.ts';
import { limitPassed } from '../../text/json-limits.ts';
import type { SessionPlan } from '../json-lines/format.ts';
import { asList, asObject, JSON_LIMITS } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';
import { Transcript } from '../reading/transcript.ts';
import type { Portion, ReadOptions } from '../sessions.ts';
import type { GeminiState } from './reader.ts';
import type { GeminiRecord } from './records.ts';

export type GeminiPlan = SessionPlan<GeminiRecord, GeminiState>;

const LIMITS = { ...JSON_LIMITS, values: 2_000_000, megabytes: 128 };

type Problem = Omit<ImportProblem, 'path'>;

/** Older releases keep a session as one document, which they write afresh at each change. */
export async function* readDocument(plan: GeminiPlan, options: ReadOptions): AsyncGenerator<Portion> {
  const file = plan.parts[0]?.path ?? '';
  const { records = [], problem } = recordsOf(file);
  const transcript = new Transcript();
  const reader = plan.createReader(transcript, {});
  transcript.erasesUndone = true;
  transcript.wishes = options;
  for (const json of records) {
    const record = plan.format.classify(json);
    if (reader.opensTurn(record)) transcript.finishTurn();
    reader.take(record);
    if (options.onTrace)
      for (const trace of plan.traces?.find(json) ?? []) options.onTrace(trace, transcript.position);
    if (transcript.isFull) yield { ...transcript.portion(), sessionId: plan.sessionId };
  }
  reader.settle?.();
  const last = transcript.lastPortion(options.quietSince, reader.mayHaveEnded);
  // This may be an old copy that has outlived the file which went on, so it says nothing of later turns.
  if (last.covers) last.covers.to = Math.min(last.covers.to, transcript.position);
  const found = problem ?? (transcript.mayBeNewFormat ? NEW_FORMAT : undefined);
  if (found) last.ending.problems.push({ path: file, ...found });
  yield { ...last, sessionId: plan.sessionId };
}

export async function glanceAtDocument(plan: GeminiPlan): Promise<number | undefined> {
  let latest: number | undefined;
  for await (const { messages, activeAt } of readDocument(plan, { quietSince: 0 }))
    if (messages.length > 0) latest = activeAt;
  return latest;
}

const NEW_FORMAT: Problem = {
  kind: 'new-format',
  cause: 'No prompt was found in it. The format may be new.',
};
const DAMAGED: Problem = { kind: 'damaged', cause: 'It is not a whole JSON document, so it was not read.' };
const TOO_LARGE: Problem = {
  kind: 'too-large',
  cause:
    `It is over the limit of ${LIMITS.megabytes} MB, ${count(LIMITS.values, 'value')} ` +
    `or ${LIMITS.depth} levels of nesting, so it was not read.`,
};

/** The lines that a newer release would have written for it. */
function recordsOf(file: string): { records?: JsonObject[]; problem?: Problem } {
  if (fs.statSync(file).size > LIMITS.megabytes * 1024 * 1024) return { problem: TOO_LARGE };
  const text = fs.readFileSync(file, 'utf8').trim();
  if (limitPassed(text, LIMITS)) return { problem: TOO_LARGE };
  try {
    const { messages, summary, ...header } = asObject(JSON.parse(text));
    if (!Array.isArray(messages)) return { problem: NEW_FORMAT };
    return { records: [header, ...asList(messages).map(asObject), { $set: { summary } }] };
  } catch {
    return { problem: DAMAGED };
  }
}
