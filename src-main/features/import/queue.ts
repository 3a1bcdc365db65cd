import type { Session } from '../../agents/agent.ts';
import { lastModified } from '../../agents/discovery.ts';
import { keyOf } from './protocol.ts';
import type { Thoroughness } from './sources.ts';

export interface Request {
  session: Session;
  thoroughness: Thoroughness;
  /** Jumps the queue. */
  urgent: boolean;
}

const RANK: Thoroughness[] = ['new', 'retry', 'again'];

/** The sessions that wait to be read: each once, newest first, and never by two threads at a time. */
export class SessionQueue {
  readonly #waiting = new Map<string, Request>();
  readonly #taken = new Set<string>();
  readonly #watchers = new Map<string, (() => void)[]>();
  /** Keys, next last. One that no longer waits here is passed over. */
  #order: Record<'urgent' | 'backlog', { key: string; modifiedAt: number }[]> = { urgent: [], backlog: [] };
  #sorted = true;
  /** Sessions finished since the queue was last empty. */
  done = 0;

  get size(): number {
    let size = this.#waiting.size;
    for (const key of this.#taken) if (!this.#waiting.has(key)) size++;
    return size;
  }

  add(request: Request): void {
    const key = keyOf(request.session);
    const earlier = this.#waiting.get(key);
    const rank = Math.max(
      RANK.indexOf(request.thoroughness),
      earlier ? RANK.indexOf(earlier.thoroughness) : 0,
    );
    const urgent = request.urgent || earlier?.urgent === true;
    const merged = { session: request.session, thoroughness: RANK[rank] ?? 'new', urgent };
    this.#waiting.set(key, merged);
    if (!this.#taken.has(key) && urgent !== earlier?.urgent) this.#line(key, merged);
  }

  /** The next request of a kind. Each must be given back to `finish`. */
  take(kind: 'urgent' | 'backlog'): Request | undefined {
    if (!this.#sorted) this.#order.backlog.sort((a, b) => a.modifiedAt - b.modifiedAt);
    this.#sorted = true;
    for (let next; (next = this.#order[kind].pop());) {
      const request = this.#taken.has(next.key) ? undefined : this.#waiting.get(next.key);
      if (!request) continue;
      this.#waiting.delete(next.key);
      this.#taken.add(next.key);
      return request;
    }
    return undefined;
  }

  /** True when it waits again. */
  finish(session: Session): boolean {
    const key = keyOf(session);
    this.#taken.delete(key);
    const again = this.#waiting.get(key);
    if (again) this.#line(key, again);
    else this.#release(key);
    this.done = this.#waiting.size + this.#taken.size === 0 ? 0 : this.done + 1;
    return again !== undefined;
  }

  /** Resolves once the session neither waits nor is being read. */
  async settled(session: Session): Promise<void> {
    const key = keyOf(session);
    if (!this.#waiting.has(key) && !this.#taken.has(key)) return;
    await new Promise<void>((resolve) =>
      this.#watchers.set(key, [...(this.#watchers.get(key) ?? []), resolve]),
    );
  }

  /** Drops what waits. What has been taken is finished as usual. */
  clear(): void {
    for (const key of this.#waiting.keys()) if (!this.#taken.has(key)) this.#release(key);
    this.#waiting.clear();
    this.#order = { urgent: [], backlog: [] };
    this.done = 0;
  }

  #line(key: string, { session, urgent }: Request): void {
    this.#order[urgent ? 'urgent' : 'backlog'].push({ key, modifiedAt: lastModified(session) });
    this.#sorted &&= urgent;
  }

  #release(key: string): void {
    for (const resolve of this.#watchers.get(key) ?? []) resolve();
    this.#watchers.delete(key);
  }
}
