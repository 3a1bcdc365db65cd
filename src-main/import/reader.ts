import type { importOperations } from '#shared/api/import.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function importReader(_reader: Reader): Feature<typeof importOperations, 'reader'> {
  return { handlers: {} };
}
