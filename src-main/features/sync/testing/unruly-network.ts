import { AfterwordError } from '#shared/errors.ts';
import type { Store } from '../stores/store.ts';

interface Delivery {
  to: Replica;
  path: string;
  bytes?: Uint8Array;
}

interface Replica {
  files: Map<string, Uint8Array>;
  deleted: Set<string>;
}

/** Copies of one folder, joined by a file syncer that is late, out of order and untidy. */
export class UnrulyNetwork {
  /** Whether crashes, partial files and conflict copies happen. */
  hasFaults = false;
  /** Runs in the middle of requests, as the user's work does. */
  meanwhile = (_replica: number) => {};
  writes = 0;

  readonly #random: () => number;
  readonly #replicas: Replica[] = [];
  readonly #underWay: Delivery[] = [];

  constructor(random: () => number) {
    this.#random = random;
  }

  addStore(): Store {
    const [first] = this.#replicas;
    const replica = { files: new Map(first?.files), deleted: new Set(first?.deleted) };
    const index = this.#replicas.push(replica) - 1;
    const list = (folder: string) =>
      [...replica.files.keys()].filter((path) => path.startsWith(`${folder}/`));
    const request = async <Result>(work: () => Result) => {
      this.meanwhile(index);
      this.#perhapsCrash();
      const result = work();
      this.#perhapsCrash();
      return result;
    };
    return {
      location: '/simulated',
      list: (folder) => request(() => list(folder)),
      get: (path) => request(() => replica.files.get(path)),
      put: (path, bytes) => request(() => this.#change(replica, path, bytes)),
      remove: (path) => request(() => (this.#change(replica, path), true)),
      pulse: async (folder) => list(folder).join(),
      signal: async () => {},
      prepare: async () => {},
    };
  }

  /** Delivers about this share of what is under way, in any order. */
  deliver(share = 1) {
    for (let left = Math.ceil(this.#underWay.length * share); left > 0; left--) {
      const delivery = this.#underWay.splice(Math.floor(this.#random() * this.#underWay.length), 1)[0]!;
      const { to, path, bytes } = delivery;
      if (bytes && path.includes('/') && this.#happens(0.05)) {
        this.#change(to, path.replace('.age', `.sync-conflict-${this.writes}.age`), bytes);
      }
      if (bytes && !to.deleted.has(path) && this.#happens(0.15)) {
        to.files.set(path, bytes.subarray(0, bytes.length * this.#random()));
        this.#underWay.push(delivery);
      } else {
        apply(delivery);
      }
    }
  }

  #change(replica: Replica, path: string, bytes?: Uint8Array) {
    this.writes++;
    apply({ to: replica, path, bytes });
    for (const to of this.#replicas) if (to !== replica) this.#underWay.push({ to, path, bytes });
  }

  #happens(chance: number) {
    return this.hasFaults && this.#random() < chance;
  }

  #perhapsCrash() {
    if (this.#happens(0.015)) throw new AfterwordError('unavailable', 'Crashed.');
  }
}

function apply({ to, path, bytes }: Delivery) {
  if (!bytes) {
    to.files.delete(path);
    to.deleted.add(path);
  } else if (!to.deleted.has(path)) {
    to.files.set(path, bytes);
  }
}
