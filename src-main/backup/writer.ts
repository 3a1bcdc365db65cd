import type { backupOperations } from '#shared/api/backup.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function backupWriter(_writer: Writer): Feature<typeof backupOperations, 'writer'> {
  return { handlers: {} };
}
