import { bytesAt } from './chunks.ts';
import { describeFile } from './session-files.ts';

const HEAD_BYTES = 4096;

/** The beginning of a file. Empty for one that cannot be read: reading its session will say why. */
export function headOf(file: string): string {
  try {
    return describeFile(file) ? bytesAt(file, 0, HEAD_BYTES).toString() : '';
  } catch {
    return '';
  }
}

/** For files whose names do not say which session they are. A file's id is remembered, also once it is gone. */
export function idsInHeads(pattern: RegExp): (file: string) => string | undefined {
  const known = new Map<string, string>();
  return (file) => {
    const id = known.get(file) ?? pattern.exec(headOf(file))?.[1];
    if (id) known.set(file, id);
    return id;
  };
}
