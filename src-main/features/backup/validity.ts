import path from 'node:path';
import type { BackupFile } from '#shared/api/backup.ts';
import { lastClearing } from '../../archive/erasure/erase.ts';
import { nextRevision } from '../../archive/schema/revisions.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';

// A backup is up to date only if this workspace remembers writing it since its last erasure. The revision in its
// name cannot tell: a workspace that is put back from a copy counts the same revisions again.

const lastKeyChange = setting('backup-key-change', 0);
const upToDate = setting('backups-up-to-date', { since: 0, files: [] as string[] });

/** More than any schedule keeps. */
const MOST_REMEMBERED = 1_000;

type File = Pick<BackupFile, 'file' | 'bytes'>;
const markOf = ({ file, bytes }: File) => `${path.basename(file)} ${bytes}`;

/** The revision of the last change that every backup has to follow. */
export function validFrom(db: ReadDb): number {
  return Math.max(lastErasureRevision(db), lastKeyChange.read(db));
}

export function noteKeyChange(db: WriteDb): void {
  lastKeyChange.write(db, nextRevision(db));
}

export function isUpToDate(db: ReadDb, backup: File): boolean {
  const { since, files } = upToDate.read(db);
  return validFrom(db) === 0 || (since === validFrom(db) && files.includes(markOf(backup)));
}

/** `since` is what `validFrom` gave when the writing began. */
export function noteUpToDate(db: WriteDb, backup: File, since: number): void {
  const known = upToDate.read(db);
  const others = known.since === since ? known.files.slice(1 - MOST_REMEMBERED) : [];
  upToDate.write(db, { since, files: [...others, markOf(backup)] });
}

/** Clearing the workspace leaves no tombstones to thin such a backup by. */
export function isFromBeforeClearing(
  db: ReadDb,
  { at, revision }: BackupFile & { revision: number },
): boolean {
  const cleared = lastClearing.read(db);
  return cleared !== null && (revision < cleared.revision || Date.parse(at) + 1_000 <= cleared.at);
}
