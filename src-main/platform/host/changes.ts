const LONGEST_WAIT_MS = 25_000;

/** A counter that screens wait on. It says only that something changed, so none can miss a kind of change. */
export class Changes {
  // Starting from the clock makes a new host's first version differ from the old host's last.
  #version = Date.now() * 1000;
  readonly #waiting = new Set<() => void>();

  announce = (): void => {
    this.#version++;
    for (const wake of this.#waiting) wake();
  };

  async next(after: number): Promise<number> {
    if (after === this.#version) {
      const { promise, resolve: wake } = Promise.withResolvers<void>();
      const timer = setTimeout(wake, LONGEST_WAIT_MS);
      this.#waiting.add(wake);
      await promise;
      this.#waiting.delete(wake);
      clearTimeout(timer);
    }
    return this.#version;
  }
}
