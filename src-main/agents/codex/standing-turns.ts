import { NeedsWholeSession } from '../json-lines/format.ts';
import type { Transcript } from '../reading/transcript.ts';

/** The turns that have not been undone, so that a rollback or a revert can mark the right messages. */
export class StandingTurns {
  readonly #transcript: Transcript;
  readonly #resumed: boolean;
  readonly #turns: { from: number; ordinal: number; prompted: boolean }[] = [];

  /** A reading that was `resumed` knows only the turns since then. */
  constructor(transcript: Transcript, { resumed }: { resumed: boolean }) {
    this.#transcript = transcript;
    this.#resumed = resumed;
  }

  begin(ordinal: number): void {
    this.#turns.push({ from: this.#transcript.position + 1, ordinal, prompted: false });
  }

  notePrompt(): void {
    const turn = this.#turns.at(-1);
    if (turn) turn.prompted = true;
  }

  /** Undoes the last turns, counting only those with a prompt. */
  rollBack(count: number): void {
    let first = this.#turns.length;
    let left = count;
    while (left > 0 && first > 0) if (this.#turns[--first]?.prompted) left--;
    if (left > 0 && this.#resumed) throw new NeedsWholeSession();
    this.#transcript.finishTurn();
    this.#undoFrom(first);
  }

  /** Undoes the turns that begin at this ordinal or later. */
  revertTo(before: number): void {
    if (this.#resumed) throw new NeedsWholeSession();
    const first = this.#turns.findIndex(({ ordinal }) => ordinal >= before);
    if (first !== -1) this.#undoFrom(first);
  }

  #undoFrom(index: number): void {
    const [first] = this.#turns.splice(index);
    if (first) this.#transcript.mark({ from: first.from, to: this.#transcript.position, undone: true });
  }
}
