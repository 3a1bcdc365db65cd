import { setTimeout as sleep } from 'node:timers/promises';
import { typed } from '#shared/api/rpc.ts';
import type { StorageFault } from '#shared/storage-fault.ts';
import { migrate } from '../../archive/schema/migrate.ts';
import type { Writer } from '../../features/contract/feature.ts';
import { ImportPauses } from '../../features/contract/import-pauses.ts';
import { openForWriting } from '../../platform/database/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { HostMethods, ThreadData } from '../../platform/host/workspace.ts';
import type { Remote } from '../../platform/threads/link.ts';
import { diskFault } from '../../platform/workspace/disk.ts';
import { explained, FAULTS, refusal, storageFault } from '../../platform/workspace/storage-faults.ts';

// For the first screen, or the hook that started the host. Nothing waits for `serve`.
const HEAD_START_MS = 1_000;

/** Opens and migrates the database, and gives features their way to change it. */
export function openWriter({ paths, key, halted, role }: ThreadData, host: Remote<HostMethods>): Writer {
  const db = openDatabase(paths.database, key);
  const announce = () => void host('announce');
  let fault: StorageFault | undefined;

  function turnReadOnly(error: unknown): StorageFault {
    fault = storageFault(error);
    if (!fault) throw error;
    void host('reportFault', fault);
    return fault;
  }

  try {
    migrate(db);
    const foreseen = diskFault(paths);
    if (foreseen) throw refusal(foreseen);
  } catch (error) {
    turnReadOnly(error);
  }

  return {
    db,
    paths,
    key,
    announce,
    importPauses: new ImportPauses(announce),
    headStart: sleep(role === 'serve' ? 0 : HEAD_START_MS, undefined, { ref: false }),
    callAs: (caller) => typed((name, input) => host('dispatch', { caller, name, input })),
    write(work) {
      if (fault) throw refusal(fault);
      if (Atomics.load(halted, 0)) throw refusal(FAULTS.damaged);
      try {
        const result = db.transaction(() => work(db));
        announce();
        return result;
      } catch (error) {
        throw refusal(turnReadOnly(error));
      }
    },
  };
}

function openDatabase(file: string, key: Uint8Array): WriteDb {
  try {
    return openForWriting(file, key);
  } catch (error) {
    throw explained(error);
  }
}
