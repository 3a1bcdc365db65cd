import type { RawMessage } from '../../text/messages/arrival.ts';
import type { ReadOptions } from '../sessions.ts';
import { factsOf } from './calls.ts';
import type { Call, Result } from './calls.ts';
import type { ToolRun } from './tool-run.ts';

export interface ToolLine {
  run: ToolRun;
  message: RawMessage;
}

/** What a reading takes from results, besides the facts that every step gets. */
export type Wishes = Pick<ReadOptions, 'keepsWork' | 'onOutput'>;

interface OpenCall {
  call: Call;
  line: ToolLine;
  number: number;
}

/** The calls of a turn that wait for their results. One call can make several steps, as a patch does. */
export class OpenCalls {
  readonly #byId = new Map<string, OpenCall[]>();

  add(callId: string, open: OpenCall): void {
    const others = this.#byId.get(callId);
    if (others) others.push(open);
    else this.#byId.set(callId, [open]);
  }

  clear(): void {
    this.#byId.clear();
  }

  /** Gives the lines that have changed, and how much they have gained. Until a result has an outcome, another may follow. */
  answer(callId: string, result: Result, { keepsWork = false, onOutput }: Wishes) {
    const steps = this.#byId.get(callId) ?? [];
    const [first] = steps;
    if (first && result.output)
      onOutput?.(result.output(), { id: first.line.message.id, step: first.number });
    if (result.outcome) this.#byId.delete(callId);
    // Of a script's several commands, any may be the one that failed.
    const isUnclear = steps.length > 1 && first?.call.kind === 'command';
    const known = isUnclear ? { output: result.output } : result;
    let characters = 0;
    for (const { call, line, number } of steps) {
      const facts = factsOf(call, known, keepsWork && line.run.hasRoomForWork);
      characters += line.run.complete(number, facts);
    }
    return { lines: [...new Set(steps.map(({ line }) => line))], characters };
  }
}
