import type { backupOperations } from '#shared/api/backup.ts';
import type { Feature, Reader } from '../host/feature.ts';
import { FAULTS, refusal } from '../workspace/storage-faults.ts';
import { exportPage } from './export.ts';

export function backupReader({ db }: Reader): Feature<typeof backupOperations, 'reader'> {
  return {
    handlers: {
      'archive.page': (request) => exportPage(db, request),
      'workspace.check'() {
        if (db.value('PRAGMA quick_check(1)') !== 'ok') throw refusal(FAULTS.damaged);
      },
    },
  };
}
