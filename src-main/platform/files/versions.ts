import { statSync } from 'node:fs';
import type { Stats } from 'node:fs';

/** Differs after any write. */
export function versionOf({ size, ctimeMs }: Stats): string {
  return `${size}:${ctimeMs}`;
}

/** False for a file that is gone or empty, as it may be for a moment while it is rewritten. */
export function hasChangedSince(file: string, version: string): boolean {
  try {
    const stats = statSync(file);
    return stats.size > 0 && versionOf(stats) !== version;
  } catch {
    return false;
  }
}
