import { NeedsWholeSession } from '../json-lines/format.ts';
import type { UndoneMark } from '../sessions.ts';
import type { Link } from './entries.ts';

interface Node {
  parent: Node | undefined;
  /** The least position that a message of its entry can have. */
  from: number;
  undone: boolean;
}

/** The conversation runs from the last entry back to a root. Whatever is off that path is undone. */
export class Tree {
  readonly #isResumed: boolean;
  readonly #byId = new Map<string, Node>();
  readonly #inOrder: Node[] = [];
  #hasForked = false;
  #last: Node | undefined;
  /** The id of the last entry. */
  tip: string | undefined;

  /** Given a tip, all that came before it is taken as read. */
  constructor(tip?: string) {
    this.#isResumed = tip !== undefined;
    this.tip = tip;
    if (tip) this.#byId.set(tip, (this.#last = { parent: undefined, from: 0, undone: false }));
  }

  /** True if the entry goes on from somewhere else than the last one. */
  add({ id, parent: parentId }: Link, from: number): boolean {
    const known = parentId === null ? undefined : this.#byId.get(parentId);
    if (!known && this.#isResumed) throw new NeedsWholeSession();
    // With its parent lost, an entry follows the one before it, so damage undoes nothing.
    const parent = parentId === null ? undefined : (known ?? this.#last);
    const forks = parent !== this.#last;
    this.#hasForked ||= forks;
    this.#last = { parent, from, undone: false };
    this.#byId.set(id, this.#last);
    this.#inOrder.push(this.#last);
    this.tip = id;
    return forks;
  }

  /** What has been left, or returned to, since the last call. */
  changes(lastPosition: number): UndoneMark[] {
    if (!this.#hasForked) return [];
    this.#hasForked = false;
    const live = new Set<Node>();
    for (let node = this.#last; node; node = node.parent) live.add(node);
    const marks: UndoneMark[] = [];
    this.#inOrder.forEach((node, index) => {
      const undone = !live.has(node);
      const to = (this.#inOrder[index + 1]?.from ?? lastPosition + 1) - 1;
      if (undone === node.undone || to < node.from) return;
      node.undone = undone;
      const previous = marks.at(-1);
      if (previous?.undone === undone && previous.to + 1 === node.from) previous.to = to;
      else marks.push({ from: node.from, to, undone });
    });
    return marks;
  }
}
