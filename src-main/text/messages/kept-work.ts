import type { Source, ToolStep } from '#shared/model.ts';
import type { Wording } from './content.ts';

// Kept work is the errors and diffs that "Keep edits and errors" adds to steps. Each is stamped, so that erasing what
// an agent has kept so far reaches every copy of it, and spares what is kept afterwards.

export function hasWork({ error, diff }: ToolStep): boolean {
  return Boolean(error ?? diff);
}

/** The very same message, if it has no work to change. */
function mapWork<Message extends Wording>(message: Message, change: (step: ToolStep) => ToolStep): Message {
  const { steps } = message;
  return steps?.some(hasWork)
    ? { ...message, steps: steps.map((step) => (hasWork(step) ? change(step) : step)) }
    : message;
}

/** Stamps the work that has no stamp yet. `since` is when the user chose to keep it. */
export function asKept<Message extends Wording & { at: number }>(
  message: Message,
  agent: Source,
  since = 0,
): Message {
  const kept = { agent, at: Math.max(since, message.at) };
  return mapWork(message, (step) => (step.kept ? step : { ...step, kept }));
}

/** Takes out the work that has no stamp, or one that `mayStay` refuses. */
export function withoutWork<Message extends Wording>(
  message: Message,
  mayStay: (kept: NonNullable<ToolStep['kept']>) => boolean = () => false,
): Message {
  return mapWork(message, (step) => {
    const { error: _error, diff: _diff, kept, ...rest } = step;
    return kept && mayStay(kept) ? step : rest;
  });
}

/** A session that is read again, perhaps with the choice off, takes nothing away from what was kept of it. */
export function withWorkOf<Message extends Wording>(stored: Wording, arrived: Message): Message {
  if (!stored.steps?.some(hasWork)) return arrived;
  const steps = arrived.steps?.map((step, index) => {
    const { kind, error, diff, kept } = stored.steps?.[index] ?? step;
    if (!kept || kind !== step.kind) return step;
    return hasWork(step)
      ? { ...step, kept }
      : { ...step, ...(error && { error }), ...(diff && { diff }), kept };
  });
  return { ...arrived, steps };
}
