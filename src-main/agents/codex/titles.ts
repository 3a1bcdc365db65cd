import path from 'node:path';
import type { ImportProblem } from '#shared/api/import.ts';
import { recordsOfFile } from '../json-lines/records.ts';
import { describeFile, stampOf, unreadable } from '../reading/session-files.ts';

export const TITLE_INDEX = 'session_index.jsonl';

interface Index {
  stamp?: string;
  titles: Map<string, string>;
  problem?: ImportProblem;
}

/** The names of threads, which are kept apart from them. A root's index is read again when it has changed. */
export function titleIndexes(roots: string[]): () => Index[] {
  const indexes = new Map<string, Index>();

  function current(file: string): Index {
    try {
      const described = describeFile(file);
      const stamp = described && stampOf(described);
      const known = indexes.get(file);
      if (known && known.stamp === stamp) return known;
      const titles = new Map<string, string>();
      for (const { id, thread_name: title } of recordsOfFile(file))
        if (typeof id === 'string' && typeof title === 'string') titles.set(id, title);
      indexes.set(file, { stamp, titles });
      return { stamp, titles };
    } catch (error) {
      return { titles: new Map(), problem: unreadable(file, error) };
    }
  }

  return () => roots.map((root) => current(path.join(root, TITLE_INDEX)));
}

export function titleIn(indexes: Index[], threadId: string): string | undefined {
  return indexes.findLast(({ titles }) => titles.has(threadId))?.titles.get(threadId) || undefined;
}
