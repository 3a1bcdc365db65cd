type Numbers = Int32Array<ArrayBuffer> | Float32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>;

/** The array itself if it reaches this index, or else a copy with room to spare. */
export function withRoomFor<Kind extends Numbers>(index: number, array: Kind): Kind {
  if (index < array.length) return array;
  const larger = new (array.constructor as new (length: number) => Kind)(2 * index + 1024);
  larger.set(array);
  return larger;
}
