import type { backupOperations } from '#shared/api/backup.ts';
import { FAULTS, refusal } from '../../platform/workspace/storage-faults.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { exportPage } from './export.ts';

export function backupReader({ db }: Reader): Feature<typeof backupOperations, 'reader'> {
  return {
    handlers: {
      'archive.page': (request) => exportPage(db, request),
      'workspace.check'() {
        // Without a query first, FTS5 checks the segments that this connection saw last, and misses merged ones.
        db.value("SELECT 1 FROM search_index('a') LIMIT 1");
        if (db.value('PRAGMA quick_check(1)') !== 'ok') throw refusal(FAULTS.damaged);
      },
      'workspace.checkTable'({ after }) {
        // A virtual table has no pages. Its shadow tables do, and take a sixth of the time that it would.
        const table = db.value<string | null>(
          "SELECT min(name) FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name > ?",
          after,
        );
        if (table && db.value(`PRAGMA quick_check("${table}")`) !== 'ok') throw refusal(FAULTS.damaged);
        return table ?? null;
      },
    },
  };
}
