/* oxlint-disable typescript/no-non-null-assertion */
import { withRoomFor } from '../words/room.ts';

/**
 * Every passage in a bit for each of its values, which says whether that is above the usual. They are small enough
 * to keep in memory and to go through for each query, and tell which few vectors are worth reading.
 */
export class Sketches {
  readonly ids: number[] = [];
  readonly owners: number[] = [];
  readonly #centre: Float32Array;
  readonly #width: number;
  #bits = new Uint8Array(0);

  constructor(centre: Float32Array) {
    this.#centre = centre;
    this.#width = centre.length / 8;
  }

  /** Takes the vector as it is stored: unpacking each of a long history's would take seconds. */
  add(id: number, owner: number, packed: Uint8Array): void {
    const [centre, start] = [this.#centre, this.ids.length * this.#width];
    this.#bits = withRoomFor(start + this.#width, this.#bits);
    // A shift there and back gives a byte its sign.
    const valueAt = (index: number) => (packed[index]! << 24) >> 24;
    let squares = 0;
    for (let index = 0; index < packed.length; index++) squares += valueAt(index) * valueAt(index);
    const length = Math.sqrt(squares);
    for (let byte = 0, index = 0; byte < this.#width; byte++) {
      let bits = 0;
      for (let bit = 0; bit < 8; bit++, index++)
        bits |= Number(valueAt(index) > centre[index]! * length) << bit;
      this.#bits[start + byte] = bits;
    }
    this.ids.push(id);
    this.owners.push(owner);
  }

  /** The ids of the passages that look most like the query, of those whose owner is accepted. */
  likeliest(query: Float32Array, count: number, accepts: (owner: number) => boolean): number[] {
    const [bits, width, worths] = [this.#bits, this.#width, this.#worthsOfBytes(query)];
    let best: Array<{ id: number; score: number }> = [];
    let least = -Infinity;
    const trim = () => (best = best.sort((a, b) => b.score - a.score).slice(0, count));
    for (let passage = 0, at = 0; passage < this.ids.length; passage++) {
      let score = 0;
      for (let byte = 0; byte < width; byte++) score += worths[(byte << 8) | bits[at++]!]!;
      if (score <= least || !accepts(this.owners[passage]!)) continue;
      if (best.push({ id: this.ids[passage]!, score }) === 2 * count) least = trim().at(-1)!.score;
    }
    return trim().map(({ id }) => id);
  }

  /** For each byte of a sketch, what each of its 256 values adds to the likeness. */
  #worthsOfBytes(query: Float32Array): Int32Array {
    const worths = new Int32Array(this.#width * 256);
    for (let index = 0; index < query.length; index++) {
      const worth = Math.round(query[index]! * 2 ** 16);
      const [table, bit] = [(index >> 3) << 8, 1 << (index & 7)];
      for (let lower = 0; lower < bit; lower++) worths[table + bit + lower] = worths[table + lower]! + worth;
    }
    return worths;
  }
}
