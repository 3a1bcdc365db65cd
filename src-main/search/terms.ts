import type { ToolStep } from '#shared/model.ts';

/** What the index holds for a message. */
export function messageTerms({ text, steps = [] }: { text: string; steps?: ToolStep[] }): string {
  return [text, ...steps.map((step) => step.detail)].join(' ').toLowerCase();
}
