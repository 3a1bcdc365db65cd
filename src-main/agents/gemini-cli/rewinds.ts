import { NeedsWholeSession } from '../json-lines/format.ts';
import type { Message } from './records.ts';

/** Knows where each message stands, and where the original of each copy does, to tell what a rewind takes back. */
export class Rewinds {
  readonly #isResumed: boolean;
  /** By id, the least position that a message can have. */
  readonly #places = new Map<string, number>();
  #prompts: { id: string; mark: number; from: number }[] = [];
  /** Those that no tool call has followed. */
  #finalReplies: { id: string; from: number }[] = [];

  constructor(isResumed: boolean) {
    this.#isResumed = isResumed;
  }

  has(id: string): boolean {
    return this.#places.has(id);
  }

  /** Takes each version of a message. */
  note(message: Message, from: number): void {
    const { id } = message;
    if (!this.has(id)) {
      this.#places.set(id, from);
      if (message.kind === 'prompt') this.#prompts.push({ id, mark: message.mark, from });
      if (message.kind === 'reply') this.#finalReplies.push({ id, from });
    }
    const hasCalls = message.kind === 'reply' && message.calls.length > 0;
    if (hasCalls && this.#finalReplies.at(-1)?.id === id) this.#finalReplies.pop();
  }

  /** For prompts that have turned out to be copies. */
  discard(ids: Set<string>): void {
    this.#prompts = this.#prompts.filter(({ id }) => !ids.has(id));
  }

  /** Pairs the prompts of a history that is written again with their originals: by their text, from the end. */
  pair(repeated: (Message & { kind: 'prompt' })[]): void {
    const originals = new Map(this.#prompts.map(({ id }, index) => [id, index]));
    let next = this.#prompts.length;
    for (const { id, mark } of repeated.toReversed()) {
      const found =
        originals.get(id) ??
        this.#prompts.findLastIndex((prompt, index) => index < next && prompt.mark === mark);
      const original = this.#prompts[found];
      if (original) this.#places.set(id, original.from);
      // Its original may lie before the place that reading went on from, and then so do those of the rest.
      else if (this.#isResumed) this.#places.delete(id);
      if (original || this.#isResumed) next = found;
    }
  }

  /** Where the undone messages begin. Gemini also rewinds after an error or an interrupt, which undoes nothing. */
  rewindTo(id: string): number | undefined {
    const start = this.#places.get(id);
    if (start === undefined && this.#isResumed) throw new NeedsWholeSession();
    if (start === undefined) return undefined;
    const undoes = (this.#finalReplies.at(-1)?.from ?? -1) >= start;
    this.#prompts = this.#prompts.filter(({ from }) => from < start);
    this.#finalReplies = this.#finalReplies.filter(({ from }) => from < start);
    return undoes ? start : undefined;
  }
}
