import fs from 'node:fs';
import path from 'node:path';
import type { WorkspacePaths } from '../workspace/paths.ts';

export function defaultBackupFolder({ root }: WorkspacePaths): string {
  return path.join(root, 'backups');
}

export function hasBackups(paths: WorkspacePaths): boolean {
  return fs.existsSync(defaultBackupFolder(paths));
}
