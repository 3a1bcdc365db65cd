import type { Role, ToolStep } from '#shared/model.ts';
import { madeLines } from '#shared/steps.ts';
import type { ToolCall, Utterance } from '../../agents/continuing.ts';

/** A prompt, a reply or one tool call. The calls of a folded line share its id. */
export type Part = Utterance & { id: string; position: number };

/** A chat as far as it can be handed on: not cleaned yet, and without what was undone. */
export interface History {
  parts: Part[];
  /** `covers` is how many parts it stands for. It may also tell of those up to `sees`. */
  summary?: { text: string; covers: number; sees: number };
  undone: number;
  /** Old messages that no budget could hold, and that were not kept in memory. */
  passedOver: number;
}

/** Twice what the largest budget holds. */
export const HELD_CHARACTERS = 8_000_000;

export const NO_OUTPUT = '[The output was not kept]';
const REST_OF_OUTPUT = '[Any other output was not kept]';

export interface Said {
  id: string;
  position: number;
  role: Role;
  at: number;
  text: string;
  steps?: ToolStep[] | undefined;
}

/** For a message of which only what the chat shows is known. */
export function partsOf({ id, position, role, at, text, steps = [] }: Said): Part[] {
  if (role !== 'tools') return [{ id, position, role, at, text }];
  // A line with no steps is a question, which the answer after it needs.
  if (steps.length === 0) return [{ id, position, role: 'assistant', at, text }];
  return steps.map((step) => ({
    id,
    position,
    role,
    at,
    call: { ...callOf(step), ...resultOf(step) },
  }));
}

function resultOf(step: ToolStep): Pick<ToolCall, 'result' | 'failed'> {
  const { outcome = 'ok', error } = step;
  const known = [...madeLines(step), ...(error ? [error] : [])];
  const result = known.length > 0 ? [...known, REST_OF_OUTPUT].join('\n') : NO_OUTPUT;
  return { result, failed: outcome !== 'ok' };
}

function callOf({ kind, detail, diff }: ToolStep): Pick<ToolCall, 'name' | 'input'> {
  if (kind === 'command') return { name: 'Bash', input: { command: detail } };
  if (kind === 'other') return { name: 'Tool', input: { description: detail } };
  return { name: kind === 'edit' ? 'Edit' : 'Read', input: { file_path: detail, ...(diff && { diff }) } };
}

export function countMessages(parts: readonly Pick<Part, 'id'>[]): number {
  return new Set(parts.map(({ id }) => id)).size;
}
