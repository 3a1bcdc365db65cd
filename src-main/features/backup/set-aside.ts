import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathSetting } from '../../archive/folders/path-settings.ts';
import { ledgerBeside } from '../../archive/scrub/ledger.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { filesOfDatabase } from '../../platform/database/drafts.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { realFolder } from '../../platform/files/checkouts.ts';
import { renameSync } from '../../platform/files/rename.ts';
import type { WorkspacePaths } from '../../platform/workspace/paths.ts';
import type { Writer } from '../contract/feature.ts';
import { backupName, backupsIn, defaultBackupFolder, namesIn } from './backup-folder.ts';
import type { ScheduledBackup } from './backup-folder.ts';

const shelfOf = ({ root }: WorkspacePaths) => path.join(root, 'set-aside');
const foldersOnShelf = (paths: WorkspacePaths) =>
  namesIn(shelfOf(paths)).map((name) => path.join(shelfOf(paths), name));

/** Stays until a restore has succeeded, so that one that fails or crashes does not lose the deletions. */
const NOT_SALVAGED = 'not-yet-salvaged';

/**
 * Moves a closed database out of the way, and says where to. Keys that still open it stay, so that the
 * passphrase, the recovery key and the scheduled backups go on working.
 */
export function setAside(paths: WorkspacePaths, { withKeys }: { withKeys: boolean }): string | null {
  const { database, keys } = paths;
  const databaseFiles = [database, ledgerBeside(database)].flatMap(filesOfDatabase);
  const present = [...databaseFiles, ...(withKeys ? [keys] : [])].filter((file) => fs.existsSync(file));
  if (present.length === 0) return null;
  const folder = path.join(shelfOf(paths), new Date().toISOString().replaceAll(':', ''));
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.writeFileSync(path.join(folder, NOT_SALVAGED), '');
  for (const file of present) renameSync(file, path.join(folder, path.basename(file)));
  return folder;
}

export function awaitingSalvage(paths: WorkspacePaths): { database: string; done(): void }[] {
  return foldersOnShelf(paths)
    .filter((folder) => fs.existsSync(path.join(folder, NOT_SALVAGED)))
    .map((folder) => ({
      database: path.join(folder, path.basename(paths.database)),
      done: () => fs.rmSync(path.join(folder, NOT_SALVAGED)),
    }));
}

export const unfinishedRestores = pathSetting<string[]>('unfinished-restores', []);

/** Where earlier databases kept their backups. A chosen folder may also hold those of other computers. */
export const formerBackups = pathSetting<{ folder: string; device: string }[]>('former-backups', []);

/** Backups stay behind in a folder that is given up while its drive is away, until it is chosen again. */
export function noteChangeOfFolder(db: WriteDb, from: string | null, to: string | null): void {
  const device = deviceId.read(db);
  const others = formerBackups
    .read(db)
    .filter((each) => each.device !== device || to === null || realFolder(each.folder) !== realFolder(to));
  formerBackups.write(db, from === null ? others : [...others, { folder: from, device }]);
}

/** Names a backup as that of an earlier database, which no schedule touches. */
export function setBackupAside({ write }: Writer, { file, at, revision }: ScheduledBackup): void {
  const [folder, device] = [path.dirname(file), randomBytes(8).toString('hex')];
  write((db) => formerBackups.write(db, [...formerBackups.read(db), { folder, device }]));
  renameSync(file, path.join(folder, backupName(new Date(at), device, revision)));
}

/** What earlier databases, or a move to another folder that was cut short, left behind. Only the user removes it. */
export function leftovers(
  paths: WorkspacePaths,
  db: ReadDb,
  chosenFolder: string | null,
): { folders: string[]; backups: string[] } {
  const hasMoved =
    chosenFolder !== null && realFolder(chosenFolder) !== realFolder(defaultBackupFolder(paths));
  const foreign = backupsIn(defaultBackupFolder(paths)).filter(
    (backup) => hasMoved || backup.deviceId !== deviceId.read(db),
  );
  const former = formerBackups
    .read(db)
    .flatMap(({ folder, device }) => backupsIn(folder).filter((backup) => backup.deviceId === device));
  return {
    folders: foldersOnShelf(paths),
    backups: [...new Set([...foreign, ...former].map(({ file }) => file))],
  };
}
