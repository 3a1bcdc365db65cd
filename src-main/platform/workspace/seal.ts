import fs from 'node:fs';
import path from 'node:path';
import type { WorkspacePaths } from './paths.ts';

// A seal records the database file as it was when last closed in good health. A crash, another program or
// known damage breaks it, and only then is the whole file checked on opening.

const sealFile = ({ root }: WorkspacePaths) => path.join(root, 'seal');

function impression({ database }: WorkspacePaths): string {
  const stats = fs.statSync(database, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : '';
}

export function isSealed(paths: WorkspacePaths): boolean {
  const file = sealFile(paths);
  return (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '') === impression(paths);
}

export function setSeal(paths: WorkspacePaths, healthy: boolean): void {
  try {
    if (!healthy) fs.rmSync(sealFile(paths), { force: true });
    else if (!isSealed(paths)) fs.writeFileSync(sealFile(paths), impression(paths), { mode: 0o600 });
  } catch {
    // On a disk that cannot be written, the cost is one needless check.
  }
}
