import type { backupOperations } from '#shared/api/backup.ts';
import { findChat } from '../../archive/chats/rows.ts';
import { FAULTS, refusal } from '../../platform/workspace/storage-faults.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { exportPage } from './export.ts';
import { handoutOf, previewRow } from './handout.ts';

export function backupReader({ db }: Reader): Feature<typeof backupOperations, 'reader'> {
  return {
    handlers: {
      'archive.page': (request) => exportPage(db, request),
      'archive.preview': ({ chat }) => handoutOf(db, findChat(db, chat).key).messages.map(previewRow),
      'workspace.check'() {
        if (db.value('PRAGMA quick_check(1)') !== 'ok') throw refusal(FAULTS.damaged);
      },
      'workspace.checkTable'({ after }) {
        const table = db.value<string | null>(
          "SELECT min(name) FROM sqlite_schema WHERE type = 'table' AND name > ?",
          after,
        );
        if (table && db.value(`PRAGMA quick_check("${table}")`) !== 'ok') throw refusal(FAULTS.damaged);
        return table ?? null;
      },
    },
  };
}
