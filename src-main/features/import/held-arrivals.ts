import { storeArrivals } from '../../archive/arrivals/store.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { Arrival } from '../../text/messages/arrival.ts';

/** More than this would outlive a garbage collection, which then has to move them. */
const MOST_MESSAGES = 200;

/**
 * Arrivals that wait to be stored together. Small sessions then share the cost of that, and the pieces of a long one
 * share the look through its chat that a new secret calls for.
 */
export class HeldArrivals {
  /** The chats whose sessions should be offered again from their start. */
  readonly owed: string[] = [];
  readonly #db: WriteDb;
  readonly #arrivals: Arrival[] = [];
  #messages = 0;

  constructor(db: WriteDb) {
    this.#db = db;
  }

  add(arrival: Arrival): void {
    this.#arrivals.push(arrival);
    this.#messages += arrival.messages.length;
  }

  get isFull(): boolean {
    return this.#messages > MOST_MESSAGES;
  }

  /** What the earlier pieces of a chat said of when it came to its folder, while they are not stored. */
  inFolderSince(chatId: string): number | undefined {
    const last = this.#arrivals.findLast(({ chat, messages }) => chat.id === chatId && messages.length > 0);
    return last?.chat.inFolderSince;
  }

  store(): void {
    this.owed.push(...storeArrivals(this.#db, this.#arrivals.splice(0)));
    this.#messages = 0;
  }
}
