import { BEFORE_ALL, kindOf, recencyOf } from './objects.ts';
import type { PieceKind } from './objects.ts';

interface Dated {
  path: string;
  recency: number;
}

const newestFirst = (a: Dated, b: Dated) => b.recency - a.recency;

/** No chat may come before its erasure, or before the mark that keeps it private. Then the newest come first. */
export function inOrderOfMerging(key: string, paths: string[]): Record<'guards' | 'content', string[]> {
  const dated = paths.map((path) => ({ path, recency: recencyOf(key, path) })).sort(newestFirst);
  const ofKind = (kind: PieceKind) => dated.filter(({ path }) => kindOf(path) === kind);
  const additions = ofKind('additions');
  const guards = [
    ...ofKind('erasures'),
    ...ofKind('marks'),
    ...additions.filter(({ recency }) => recency === BEFORE_ALL),
  ];
  // A piece reaches back to where the next begins. Additions that came after it would have its messages stored twice.
  const chats = ofKind('chats').map(({ path }, index, all) => ({
    path,
    recency: all[index + 1]?.recency ?? 0,
  }));
  const content = [...additions.filter(({ recency }) => recency < BEFORE_ALL), ...chats].sort(newestFirst);
  return { guards: guards.map(({ path }) => path), content: content.map(({ path }) => path) };
}
