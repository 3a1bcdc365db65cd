import { LIMITS } from '#shared/model.ts';
import type { ToolStep } from '#shared/model.ts';
import { lineOf } from '../../text/messages/tool-line.ts';

// Far more than is stored, so that a secret across the stored length is still seen whole.
const LONGEST_DETAIL = 10 * LIMITS.stepCharacters;
/** A longer run goes on in another line, which bounds the memory and loses no step. */
const MOST = { steps: 10_000, characters: 8_000_000 };
/** Past this, its steps get no more errors and diffs. A line must not be cut elsewhere for their sake. */
const MOST_WORK_CHARACTERS = 4_000_000;

/** Tool calls with nothing said between them, which fold into one line. */
export class ToolRun {
  readonly steps: ToolStep[] = [];
  #characters = 0;
  #workCharacters = 0;

  get isFull(): boolean {
    return this.steps.length >= MOST.steps || this.#characters >= MOST.characters;
  }

  get hasRoomForWork(): boolean {
    return this.#workCharacters < MOST_WORK_CHARACTERS;
  }

  /** Gives the step's number. */
  add({ kind, detail: whole }: ToolStep): number {
    const detail = whole.slice(0, LONGEST_DETAIL);
    this.#characters += detail.length;
    return this.steps.push({ kind, detail }) - 1;
  }

  /** Adds what came of a step, and says how many characters of work that is. */
  complete(number: number, facts: Partial<ToolStep>): number {
    const step = Object.assign(this.steps[number] as ToolStep, facts);
    const { kind, detail, outcome = 'ok', error, diff } = step;
    const { length } = error ?? diff ?? '';
    this.#workCharacters += length;
    // A failed edit changed nothing. A failed command still ran, unless it was refused.
    if (kind === 'edit' && outcome !== 'ok')
      Object.assign(step, { kind: 'other', detail: `Edit not made: ${detail}` });
    else if (kind === 'command' && outcome === 'refused')
      Object.assign(step, { kind: 'other', detail: `Command refused: ${detail}` });
    return length;
  }

  get line(): string {
    return lineOf(this.steps);
  }
}
