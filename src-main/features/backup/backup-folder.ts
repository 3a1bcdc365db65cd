import fs from 'node:fs';
import path from 'node:path';
import type { BackupFile } from '#shared/api/backup.ts';
import { UNFINISHED } from '../../platform/files/atomic.ts';
import type { WorkspacePaths } from '../../platform/workspace/paths.ts';

/** All that is known of a scheduled backup is in its name, so no crash can make a list of them wrong. */
export interface ScheduledBackup extends BackupFile {
  /** The database that it was made from. Several computers may share a folder. */
  deviceId: string;
  /** The workspace's revision when it was begun. */
  revision: number;
}

const NAME = /^afterword-(\d{4}-\d\d-\d\dT\d\d)(\d\d)(\d\d)Z-([0-9a-f]+)-(\d+)\.jsonl\.zst\.age$/;

export function backupName(at: Date, deviceId: string, revision: number): string {
  return `afterword-${at.toISOString().replace(/:|\.\d+/g, '')}-${deviceId}-${revision}.jsonl.zst.age`;
}

export function defaultBackupFolder({ root }: WorkspacePaths): string {
  return path.join(root, 'backups');
}

/** Newest first. */
export function backupsIn(folder: string): ScheduledBackup[] {
  const backups = namesIn(folder).flatMap((name) => {
    const [, hour, minute, second, deviceId, revision] = NAME.exec(name) ?? [];
    const file = path.join(folder, name);
    const bytes = deviceId && fs.statSync(file, { throwIfNoEntry: false })?.size;
    if (typeof bytes !== 'number' || !deviceId) return [];
    return { file, at: `${hour}:${minute}:${second}Z`, bytes, deviceId, revision: Number(revision) };
  });
  return backups.sort((a, b) => b.at.localeCompare(a.at) || b.revision - a.revision);
}

/** What a crash left half written may hold text that has since been erased. */
export function removeUnfinished(folder: string, deviceId: string): void {
  for (const name of namesIn(folder)) {
    const isOurs =
      name.endsWith(UNFINISHED) && NAME.exec(name.slice(0, -UNFINISHED.length))?.[4] === deviceId;
    if (isOurs) fs.rmSync(path.join(folder, name), { force: true });
  }
}

export function namesIn(folder: string): string[] {
  return fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
}
