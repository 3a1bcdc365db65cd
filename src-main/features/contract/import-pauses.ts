/** Lets a backup, a sync or an answer hold agent import still, and says why. */
export class ImportPauses {
  readonly #held = new Set<{ reason: string; ended: Promise<void> }>();
  readonly #announce: () => void;

  constructor(announce: () => void) {
    this.#announce = announce;
  }

  /** Completes the sentence "Import is paused while …". */
  get reason(): string | null {
    const [first] = this.#held;
    return first?.reason ?? null;
  }

  async during<Result>(reason: string, work: () => Result | Promise<Result>): Promise<Result> {
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    const pause = { reason, ended };
    this.#held.add(pause);
    this.#announce();
    try {
      return await work();
    } finally {
      this.#held.delete(pause);
      end();
      this.#announce();
    }
  }

  /** The importer waits for this before each write. */
  async lifted(): Promise<void> {
    for (const pause of this.#held) await pause.ended;
  }
}
