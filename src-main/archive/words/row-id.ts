import type { Role } from '#shared/model.ts';

// A row id of the index packs the key of a message or note with its kind and rough length,
// so that ranking and the speaker filter need nothing but the lists of ids that FTS5 gives.
// A run's kept errors and diffs have rows of their own, so that their length takes nothing from its commands.

export type Kind = Role | 'note';
export type Work = 'error' | 'diff';

const KINDS: readonly Kind[] = ['user', 'assistant', 'tools', 'note'];
const WORK: readonly (Work | undefined)[] = [undefined, 'error', 'diff', undefined];
const SIZE_BITS = 5;
const SIZES = 1 << SIZE_BITS;
const PER_WORK = KINDS.length * SIZES;
const PER_KEY = WORK.length * PER_WORK;
/** Each size is about 1.4 times the one before. */
const LENGTHS = Array.from({ length: SIZES }, (_, size) => 2 ** (size / 2 + 2));

export function rowIdOf(key: number, kind: Kind, characters: number, work?: Work): number {
  const size = Math.min(SIZES - 1, Math.max(0, Math.round(2 * Math.log2(characters) - 4)));
  return key * PER_KEY + WORK.indexOf(work) * PER_WORK + KINDS.indexOf(kind) * SIZES + size;
}

export function keyOf(rowId: number): number {
  return Math.floor(rowId / PER_KEY);
}

export function kindOf(rowId: number): Kind {
  return KINDS[(rowId >> SIZE_BITS) & (KINDS.length - 1)] ?? 'note';
}

export function workOf(rowId: number): Work | undefined {
  return WORK[Math.floor((rowId % PER_KEY) / PER_WORK)];
}

export function charactersOf(rowId: number): number {
  return LENGTHS[rowId & (SIZES - 1)] ?? 0;
}
