import { isDeepStrictEqual } from 'node:util';
import { SECRET_MARK } from '#shared/model.ts';
import type { ToolStep } from '#shared/model.ts';
import { mapCode } from './diff-text.ts';

/** What a message says, whichever chat it is in. */
export interface Wording {
  text: string;
  steps?: ToolStep[];
}

/** Changes every text that a message holds. All that removes text goes through here, so that none is overlooked. */
export function mapTexts({ text, steps }: Wording, change: (text: string) => string): Wording {
  return { text: change(text), steps: steps?.map((step) => mapStep(step, change)) };
}

function mapStep(step: ToolStep, change: (text: string) => string): ToolStep {
  const { detail, commits, pullRequests, error, diff } = step;
  const changed = { ...step, detail: change(detail) };
  if (commits) {
    changed.commits = commits.map(({ hash, subject, branch }) => ({
      hash: change(hash),
      subject: change(subject),
      ...(branch && { branch: change(branch) }),
    }));
  }
  if (pullRequests)
    changed.pullRequests = pullRequests.map(({ number, url }) => ({ number, url: change(url) }));
  if (error) changed.error = change(error);
  if (diff) changed.diff = mapCode(diff, change);
  return changed;
}

/** Every text that a message holds, its own first. */
export function textsOf(wording: Wording): string[] {
  const texts: string[] = [];
  mapTexts(wording, (text) => (texts.push(text), text));
  return texts;
}

export function charactersIn(wording: Wording): number {
  return textsOf(wording).reduce((sum, { length }) => sum + length, 0);
}

/** Whether a text was taken out of `before`, which may also have grown since. */
export function hasMoreRemoved(before: Wording, after: Wording): boolean {
  const marksIn = ({ text, steps }: Wording) =>
    textsOf({ text, steps: steps?.slice(0, stepCount(before)) })
      .join('')
      .split(SECRET_MARK).length;
  return marksIn(after) > marksIn(before) && !hasOnlyGrown(before, after);
}

export function stepCount({ steps }: Wording): number {
  return steps?.length ?? 0;
}

export function isSameWording(a: Wording, b: Wording): boolean {
  return a.text === b.text && stepCount(a) === stepCount(b) && hasStepsOf(a, b) && hasStepsOf(b, a);
}

/** Whether a run of tools still holds all that it held, and more. Its line only sums up its steps. */
export function hasOnlyGrown(before: Wording, after: Wording): boolean {
  return stepCount(before) > 0 && hasStepsOf(after, before) && !hasStepsOf(before, after);
}

function hasStepsOf({ steps = [] }: Wording, other: Wording): boolean {
  return (other.steps ?? []).every((step, index) =>
    (Object.keys(step) as (keyof ToolStep)[]).every((fact) => {
      const [held, value] = [steps[index]?.[fact], step[fact]];
      return value === undefined || value === held || isDeepStrictEqual(held, value);
    }),
  );
}
