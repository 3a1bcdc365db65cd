import { substanceOf } from '../../text/meaning/likeness.ts';
import type { Document } from '../words/layout.ts';
import { withRoomFor } from '../words/room.ts';
import { charactersOf, keyOf, kindOf } from '../words/row-id.ts';

/** How much each message and note says, in full passages. A history has too many for a `Map`. */
export class Substance {
  readonly #byKey = { chat: new Float32Array(0), note: new Float32Array(0) };

  /** Counts one passage. */
  add(owner: number): void {
    const [kind, key] = [kindOf(owner) === 'note' ? 'note' : 'chat', keyOf(owner)] as const;
    this.#byKey[kind] = withRoomFor(key, this.#byKey[kind]);
    this.#byKey[kind][key] = this.of(kind, key) + substanceOf(charactersOf(owner));
  }

  of(kind: Document['kind'], key: number): number {
    return this.#byKey[kind][key] ?? 0;
  }
}
