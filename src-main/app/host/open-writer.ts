import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { typed } from '#shared/api/rpc.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { StorageFault } from '#shared/storage-fault.ts';
import { eraseRestOfRuns, mayHavePartlyErasedRuns } from '../../archive/erasure/earlier-deletions.ts';
import { hasUntriedRecords } from '../../archive/replica/format.ts';
import { knownFormat, migrate, viewAsCurrent } from '../../archive/schema/migrate.ts';
import { lastKeys } from '../../archive/schema/revisions.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import type { Writer } from '../../features/contract/feature.ts';
import { ImportPauses } from '../../features/contract/import-pauses.ts';
import { WriteDb } from '../../platform/database/database.ts';
import { settleDrafts } from '../../platform/database/drafts.ts';
import type { HostMethods, ThreadData } from '../../platform/host/workspace.ts';
import type { Remote } from '../../platform/threads/link.ts';
import { diskFault } from '../../platform/workspace/disk.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import { FAULTS, refusal, storageFault } from '../../platform/workspace/storage-faults.ts';
import { startUpkeep } from './upkeep.ts';

// For the first screen, or the hook that started the host. Nothing waits for `serve`.
const HEAD_START_MS = 1_000;

export interface OpenWriter {
  writer: Writer;
  /** An operation that stores text answers only once a search would find it. */
  onceFindable<Result>(operation: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** Opens and migrates the archive, and gives features their way to change it. */
export async function openWriter(data: ThreadData, host: Remote<HostMethods>): Promise<OpenWriter> {
  const { paths, key, halted, role } = data;
  const db = new WriteDb(paths.database, key);
  const announce = () => void host('announce');
  const importPauses = new ImportPauses(announce);
  const writeListeners: (() => void)[] = [];
  const erasureListeners: (() => void)[] = [];
  const { indexer, vectors, scrubber, stop } = startUpkeep({
    db,
    host,
    write,
    requireWritable,
    importPauses,
  });
  let fault: StorageFault | undefined;

  function turnReadOnly(error: unknown): StorageFault {
    fault = storageFault(error);
    if (!fault) throw error;
    void host('reportFault', fault);
    return fault;
  }

  // A search that needs the index will say what is wrong with it.
  const follow = () =>
    indexer
      .catchUp()
      .catch((error: unknown) => error instanceof AfterwordError || logFailure('indexing', error));

  async function untilFindable(): Promise<void> {
    if (indexer.isUsable) await follow();
  }

  function requireWritable(): void {
    if (fault) throw refusal(fault);
    if (Atomics.load(halted, 0)) throw refusal(FAULTS.damaged);
  }

  function write<Result>(work: (db: WriteDb) => Result): Result {
    requireWritable();
    try {
      const erasedBefore = lastErasureRevision(db);
      const result = db.transaction(() => work(db));
      announce();
      void untilFindable();
      for (const listener of writeListeners) queueMicrotask(listener);
      if (lastErasureRevision(db) > erasedBefore)
        for (const listener of erasureListeners) queueMicrotask(listener);
      return result;
    } catch (error) {
      throw refusal(turnReadOnly(error));
    }
  }

  const foreseen = diskFault(paths);
  if (foreseen !== FAULTS.frozen) settleDrafts(db.file);
  // A file that cannot be opened at all leaves nothing to read.
  db.value('PRAGMA user_version');
  try {
    if (!foreseen || knownFormat(db) === 0) migrate(db, (fraction) => void host('reportUpgrade', fraction));
    if (foreseen) throw refusal(foreseen);
    indexer.open();
    vectors.open();
    if (mayHavePartlyErasedRuns(db)) write(eraseRestOfRuns);
  } catch (error) {
    turnReadOnly(error);
    viewAsCurrent(db.connection);
  }
  if (!fault && hasUntriedRecords(db)) write((await import('../../archive/replica/merge.ts')).tryKeptRecords);
  await untilFindable();

  return {
    writer: {
      db,
      paths,
      key,
      write,
      requireWritable,
      untilFindable,
      announce,
      importPauses,
      indexer,
      vectors,
      scrubber,
      onWritten: (listener) => void writeListeners.push(listener),
      onErased: (listener) => void erasureListeners.push(listener),
      headStart: sleep(role === 'serve' ? 0 : HEAD_START_MS, undefined, { ref: false }),
      callAs: (caller) => typed((name, input) => host('dispatch', { caller, name, input })),
    },
    async onceFindable(operation) {
      if (fault) return operation();
      const before = lastKeys(db);
      const result = await operation();
      if (!fault && !isDeepStrictEqual(lastKeys(db), before)) await follow();
      return result;
    },
    async close() {
      await stop();
      db.close();
    },
  };
}
