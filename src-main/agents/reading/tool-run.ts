import { LIMITS } from '#shared/model.ts';
import type { ToolStep } from '#shared/model.ts';
import { count } from '#shared/text.ts';

const MOST_NAMES = 3;
// Far more than is stored, so that a secret across the stored length is still seen whole.
const LONGEST_DETAIL = 10 * LIMITS.stepCharacters;
/** A longer run goes on in another line, which bounds the memory and loses no step. */
const MOST = { steps: 10_000, characters: 8_000_000 };

/** Tool calls with nothing said between them, which fold into one line. */
export class ToolRun {
  readonly steps: ToolStep[] = [];
  readonly #calls: (string | undefined)[] = [];
  #characters = 0;

  get isFull(): boolean {
    return this.steps.length >= MOST.steps || this.#characters >= MOST.characters;
  }

  add(step: ToolStep, callId?: string): void {
    const detail = step.detail.slice(0, LONGEST_DETAIL);
    this.steps.push({ ...step, detail });
    this.#calls.push(callId);
    this.#characters += detail.length;
  }

  /** A failed edit changed nothing. A failed command still ran, unless it was refused. */
  fail(callId: string, refused: boolean): void {
    const step = this.steps[this.#calls.lastIndexOf(callId)];
    if (step?.kind === 'edit')
      Object.assign(step, { kind: 'other', detail: `Edit not made: ${step.detail}` });
    else if (step?.kind === 'command' && refused)
      Object.assign(step, { kind: 'other', detail: `Command refused: ${step.detail}` });
  }

  /** "Ran 3 commands · edited src/main.rs". */
  get line(): string {
    const details: Record<ToolStep['kind'], string[]> = { command: [], edit: [], read: [], other: [] };
    for (const { kind, detail } of this.steps) details[kind].push(detail);
    const commands = details.command.length;
    const parts = [];
    if (commands > 0) parts.push(`ran ${count(commands, 'command').replaceAll(',', '')}`);
    if (details.edit.length > 0) parts.push(`edited ${someOf(details.edit)}`);
    if (details.read.length > 0) parts.push(`read ${count(new Set(details.read).size, 'file')}`);
    if (details.other.length > 0) parts.push(...describeOthers(details.other));
    const line = parts.join(' · ');
    return line.charAt(0).toUpperCase() + line.slice(1);
  }
}

function describeOthers(details: string[]): string[] {
  const names = details.filter((detail) => !/^(Edit not made|Command refused): /.test(detail));
  const undone = details.length - names.length;
  return [
    ...(names.length > 0 ? [`used ${someOf(names)}`] : []),
    ...(undone > 0 ? [`${count(undone, 'call')} not carried out`] : []),
  ];
}

function someOf(all: string[]): string {
  const names = [...new Set(all)];
  const shown = names.slice(0, MOST_NAMES).join(', ');
  return names.length > MOST_NAMES ? `${shown} and ${names.length - MOST_NAMES} more` : shown;
}
