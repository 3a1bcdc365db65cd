import { NeedsWholeSession } from '../json-lines/format.ts';
import type { UndoneMark } from '../sessions.ts';
import type { Link } from './records.ts';

/** A prompt and the records that descend from it, short of the next prompt. */
interface Branch {
  parent: Branch | undefined;
}

/** Consecutive positions whose messages are on one branch. */
interface Stretch {
  branch: Branch;
  from: number;
  undone: boolean;
}

// Bounds the memory for a file of many gigabytes. A parent from further back counts as missing.
const REMEMBERED_RECORDS = 100_000;

/** Follows the tree of records, to tell which prompts were rewound: those that the last record does not descend from. */
export class Branches {
  readonly #trunk: Branch = { parent: undefined };
  readonly #resumed: boolean;
  readonly #stretches: Stretch[] = [];
  #recent = new Map<string, Branch>();
  #older = new Map<string, Branch>();
  /** How many of the stretches ended before the recent records. */
  #olderStretches = 0;
  #current = this.#trunk;
  #forked = false;
  /** The last record. */
  tip: string | undefined;

  /** Given a tip, all that came before it is taken as read. */
  constructor(tip?: string) {
    this.tip = tip;
    this.#resumed = tip !== undefined;
    if (tip) this.#recent.set(tip, this.#trunk);
  }

  has(uuid: string): boolean {
    return this.#recent.has(uuid) || this.#older.has(uuid);
  }

  /** A second copy of a file repeats the records of the first. */
  repeats({ uuid, parent }: Link): boolean {
    return parent !== this.tip && this.has(uuid);
  }

  /** `nextPosition` is the least that a message of this record can have. */
  add({ uuid, parent }: Link, isPrompt: boolean, nextPosition: number): void {
    const stem = parent === this.tip ? this.#current : this.#branchOf(parent);
    this.#forked ||= stem !== this.#current;
    const branch = isPrompt ? { parent: stem } : stem;
    if (branch !== this.#current) this.#stretches.push({ branch, from: nextPosition, undone: false });
    this.#current = branch;
    this.tip = uuid;
    if (this.#recent.size === REMEMBERED_RECORDS) this.#forgetOlder();
    this.#recent.set(uuid, branch);
  }

  /** What has been rewound, or returned to, since the last call. */
  changes(lastPosition: number): UndoneMark[] {
    if (!this.#forked) return [];
    this.#forked = false;
    const live = new Set<Branch>();
    for (let branch: Branch | undefined = this.#current; branch; branch = branch.parent) live.add(branch);
    return this.#stretches.flatMap((stretch, index) => {
      const undone = !live.has(stretch.branch);
      if (undone === stretch.undone) return [];
      stretch.undone = undone;
      const next = this.#stretches[index + 1];
      return [{ from: stretch.from, to: next ? next.from - 1 : lastPosition, undone }];
    });
  }

  #forgetOlder(): void {
    [this.#older, this.#recent] = [this.#recent, new Map()];
    for (const { branch } of this.#stretches.splice(0, this.#olderStretches)) branch.parent = undefined;
    this.#olderStretches = Math.max(0, this.#stretches.length - 2);
  }

  #branchOf(parent: Link['parent']): Branch {
    if (parent === undefined) return this.#current;
    const known = parent === null ? undefined : (this.#recent.get(parent) ?? this.#older.get(parent));
    if (known) return known;
    if (this.#resumed) throw new NeedsWholeSession();
    // With its parent lost, a record follows the one before it, so damage undoes nothing.
    return parent === null ? this.#trunk : this.#current;
  }
}
