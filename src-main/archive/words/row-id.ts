import type { Role } from '#shared/model.ts';

// A row id of the index packs the key of a message or note with its kind and rough length,
// so that ranking and the speaker filter need nothing but the lists of ids that FTS5 gives.

export type Kind = Role | 'note';

const KINDS: readonly Kind[] = ['user', 'assistant', 'tools', 'note'];
const SIZE_BITS = 5;
const SIZES = 1 << SIZE_BITS;
const PER_KEY = KINDS.length * SIZES;
/** Each size is about 1.4 times the one before. */
const LENGTHS = Array.from({ length: SIZES }, (_, size) => 2 ** (size / 2 + 2));

export function rowIdOf(key: number, kind: Kind, characters: number): number {
  const size = Math.min(SIZES - 1, Math.max(0, Math.round(2 * Math.log2(characters) - 4)));
  return key * PER_KEY + KINDS.indexOf(kind) * SIZES + size;
}

export function keyOf(rowId: number): number {
  return Math.floor(rowId / PER_KEY);
}

export function kindOf(rowId: number): Kind {
  return KINDS[(rowId >> SIZE_BITS) & (KINDS.length - 1)] ?? 'note';
}

export function charactersOf(rowId: number): number {
  return LENGTHS[rowId & (SIZES - 1)] ?? 0;
}
