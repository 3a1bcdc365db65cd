import fs from 'node:fs';
import path from 'node:path';
import type { WorkspacePaths } from '../workspace/paths.ts';
import { backupsIn, defaultBackupFolder, namesIn } from './backup-folder.ts';

const shelfOf = ({ root }: WorkspacePaths) => path.join(root, 'set-aside');

/**
 * Moves a closed database out of the way, and says where to. Keys that still open it stay, so that the
 * passphrase, the recovery key and the scheduled backups go on working.
 */
export function setAside(paths: WorkspacePaths, { withKeys }: { withKeys: boolean }): string | null {
  const { database, keys } = paths;
  const present = [database, `${database}-wal`, `${database}-shm`, ...(withKeys ? [keys] : [])].filter(
    (file) => fs.existsSync(file),
  );
  if (present.length === 0) return null;
  const folder = path.join(shelfOf(paths), new Date().toISOString().replaceAll(':', ''));
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of present) fs.renameSync(file, path.join(folder, path.basename(file)));
  return folder;
}

/** What earlier databases left in the workspace's folder. Only the user removes it. */
export function leftovers(paths: WorkspacePaths, deviceId: string): { folders: string[]; backups: string[] } {
  const foreign = backupsIn(defaultBackupFolder(paths)).filter((backup) => backup.deviceId !== deviceId);
  return {
    folders: namesIn(shelfOf(paths)).map((name) => path.join(shelfOf(paths), name)),
    backups: foreign.map(({ file }) => file),
  };
}
