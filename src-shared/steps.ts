import { withoutSigns } from './diffs.ts';
import type { ToolStep } from './model.ts';

/** A line for each commit and pull request that a step made. */
export function madeLines({ commits = [], pullRequests = [] }: ToolStep): string[] {
  return [...commits.map(({ hash, subject }) => `${hash} ${subject}`), ...pullRequests.map(({ url }) => url)];
}

/** All that the reader shows of a step, in its order. */
export function shownOfStep(step: ToolStep): string {
  const { detail, error, diff } = step;
  return [detail, ...madeLines(step), error, diff && withoutSigns(diff)].filter(Boolean).join('\n');
}

/** A step as text, with what came of it on further lines. */
export function stepLine(step: ToolStep): string {
  const { kind, detail, outcome, error, diff } = step;
  const results = [...madeLines(step), ...((error ?? diff)?.split('\n') ?? [])];
  const call = `${kind === 'command' ? '$' : kind} ${detail}${outcome === 'failed' ? '  (failed)' : ''}`;
  return [call, ...results.map((line) => `  ${line}`)].join('\n');
}
