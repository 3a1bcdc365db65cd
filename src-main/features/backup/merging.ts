import type { Added } from '#shared/added.ts';
import type { Backup } from '#shared/api/backup.ts';
import { countFromNow } from '../../archive/chats/added.ts';
import { mergeRecords } from '../../archive/replica/merge.ts';
import type { ReplicaRecord } from '../../archive/replica/records.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import { whenSettled } from '../../archive/tombstones/tombstones.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { Writer } from '../contract/feature.ts';
import { readArchive } from './archive-file.ts';
import type { ArchivedChat } from './archive-file.ts';
import { mergeArchive } from './archive.ts';
import { readBackup } from './backup-file.ts';
import { salvage } from './salvage.ts';
import { awaitingSalvage } from './set-aside.ts';
import { staged } from './staging.ts';

export async function restore(
  writer: Writer,
  backup: Backup | undefined,
  signal: AbortSignal,
): Promise<Added> {
  const { paths, key: workspaceKey } = writer;
  let kept = 0;
  async function* lines(): AsyncGenerator<string> {
    if (!backup) return;
    for await (const record of readBackup(backup.file, { secret: backup.secret, workspaceKey }, signal)) {
      if (record.type === 'kept') kept++;
      yield JSON.stringify(record);
    }
  }
  const damaged = awaitingSalvage(paths);
  const added = await writer.importPauses.during('a backup is restored', () =>
    mergeWhole<ReplicaRecord>(writer, lines(), signal, (db, batches) => {
      for (const { database } of damaged) salvage(db, database, workspaceKey);
      for (const batch of batches) mergeRecords(db, batch);
    }),
  );
  for (const { done } of damaged) done();
  return { ...added, ...(kept > 0 && { kept }) };
}

export function importArchive(writer: Writer, file: string, signal: AbortSignal) {
  return writer.importPauses.during('an archive is imported', () =>
    mergeWhole<ArchivedChat>(writer, readArchive(file, signal), signal, (db, batches) => {
      for (const batch of batches) mergeArchive(db, batch);
    }),
  );
}

/** Nothing is written until the last line has been read, and then everything is, in one transaction. */
function mergeWhole<Value>(
  { db, paths, write, scrubber }: Writer,
  lines: AsyncIterable<string>,
  signal: AbortSignal,
  merge: (db: WriteDb, batches: Iterable<Value[]>) => void,
): Promise<Added> {
  return staged<Value, Added>(paths, lines, async (batches) => {
    await whenSettled(db, signal);
    const [countAdded, lastErasure] = [countFromNow(db), lastErasureRevision(db)];
    write(() => merge(db, batches));
    const added = countAdded();
    if (lastErasureRevision(db) > lastErasure) await scrubber.finish();
    return added;
  });
}
