import { typed } from '#shared/api/rpc.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { Remote } from '../threads/link.ts';
import { openForWriting } from '../workspace/database.ts';
import { migrate } from '../workspace/migrate.ts';
import { storageFault } from '../workspace/storage-faults.ts';
import type { StorageFault } from '../workspace/storage-faults.ts';
import type { Writer } from './feature.ts';
import { ImportPauses } from './import-pauses.ts';
import type { HostMethods, ThreadData } from './workspace.ts';

/** Opens and migrates the database, and gives features their way to change it. */
export function openWriter({ paths, key }: ThreadData, host: Remote<HostMethods>): Writer {
  const db = openForWriting(paths.database, key);
  const announce = () => void host('announce');
  let fault: StorageFault | undefined;

  function turnReadOnly(error: unknown): StorageFault {
    fault = storageFault(error);
    if (!fault) throw error;
    void host('reportFault', fault);
    return fault;
  }
  const refusal = ({ cause, remedy }: StorageFault) => new AfterwordError('read-only', `${cause} ${remedy}`);

  try {
    migrate(db);
  } catch (error) {
    turnReadOnly(error);
  }

  return {
    db,
    paths,
    announce,
    importPauses: new ImportPauses(announce),
    callAs: (caller) => typed((name, input) => host('dispatch', { caller, name, input })),
    write(work) {
      if (fault) throw refusal(fault);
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
