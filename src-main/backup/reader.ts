import type { backupOperations } from '#shared/api/backup.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function backupReader(_reader: Reader): Feature<typeof backupOperations, 'reader'> {
  return { handlers: {} };
}
