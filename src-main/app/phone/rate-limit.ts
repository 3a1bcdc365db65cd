const MINUTE_MS = 60_000;

/** Counts by the minute. All counts are dropped together, so strangers cannot make it grow for long. */
export class RateLimit {
  readonly #perMinute: number;
  readonly #counts = new Map<string, number>();
  #since = -Infinity;

  constructor(perMinute: number) {
    this.#perMinute = perMinute;
  }

  allows(who: string, now = performance.now()): boolean {
    if (now - this.#since >= MINUTE_MS) {
      this.#counts.clear();
      this.#since = now;
    }
    const count = (this.#counts.get(who) ?? 0) + 1;
    this.#counts.set(who, count);
    return count <= this.#perMinute;
  }
}
