import type { backupOperations } from '#shared/api/backup.ts';
import type { Feature, Writer } from '../host/feature.ts';
import { exportPage } from './export.ts';

export function backupWriter({ db }: Writer): Feature<typeof backupOperations, 'writer'> {
  return { handlers: { 'archive.page': (request) => exportPage(db, request) } };
}
