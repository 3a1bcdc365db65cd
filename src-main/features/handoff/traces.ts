import type { ToolCall } from '../../agents/continuing.ts';
import { withoutCutNotes } from '../../agents/reading/cut-notes.ts';
import type { Trace } from '../../agents/sessions.ts';
import { HELD_CHARACTERS, NO_OUTPUT } from './history.ts';

const NO_RESULT = '[Interrupted before there was a result]';
const OWN_RESULT = '[Recalled from Afterword, and not copied]';

/** Holds the newest things, up to a size, and has the oldest let go. */
export class Newest {
  readonly #held = new Map<() => void, number>();
  #characters = 0;

  add(characters: number, letGo: () => void): void {
    this.#held.set(letGo, characters);
    this.#characters += characters;
    // In batches, as finding the start of a map gets slower with each deletion.
    if (this.#characters < HELD_CHARACTERS * 1.5) return;
    for (const [oldest, size] of this.#held) {
      if (this.#characters - size < HELD_CHARACTERS) return;
      this.#held.delete(oldest);
      this.#characters -= size;
      oldest();
    }
  }
}

/** Pairs calls with results, and files them and the summaries under the position of the message before them. */
export class Traces {
  readonly calls = new Map<number, ToolCall[]>();
  readonly summaries: { text: string; position: number; kept: string[] }[] = [];
  readonly #byId = new Map<string, { call: ToolCall; size: number; answered: boolean }>();
  readonly #inputs = new Newest();
  readonly #results = new Newest();
  readonly #texts = new Newest();
  #kept: string[] = [];

  add(trace: Trace, position: number): void {
    if (trace.kind === 'call') this.#addCall(trace, position);
    else if (trace.kind === 'result') this.#addResult(trace);
    else if (trace.kind === 'kept') this.#kept = trace.ids;
    else this.#addSummary(trace.text, position);
  }

  #addCall({ callId, name, input, toAfterword }: Trace & { kind: 'call' }, position: number): void {
    const json = JSON.stringify(input);
    const known = this.#byId.get(callId);
    // A second copy of the file repeats it.
    if (known?.call.name === name && known.size === json.length) return;
    // What we recalled may have been erased since, from the chat that it came from.
    const call = { name, input, result: toAfterword ? OWN_RESULT : NO_RESULT, failed: false };
    this.#byId.set(callId, { call, size: json.length, answered: toAfterword });
    this.#inputs.add(json.length, () => (call.input = {}));
    const calls = this.calls.get(position);
    if (calls) calls.push(call);
    else this.calls.set(position, [call]);
  }

  #addResult({ callId, text, failed }: Trace & { kind: 'result' }): void {
    const known = this.#byId.get(callId);
    if (!known || known.answered) return;
    known.answered = true;
    const { call } = known;
    call.result = withoutCutNotes(text).text;
    call.failed = failed;
    this.#results.add(text.length, () => (call.result = NO_OUTPUT));
  }

  #addSummary(text: string, position: number): void {
    const summary = { text, position, kept: this.#kept };
    this.#kept = [];
    if (!text.trim() || this.summaries.some((earlier) => earlier.text === text)) return;
    this.summaries.push(summary);
    this.#texts.add(text.length, () => (summary.text = ''));
  }
}
