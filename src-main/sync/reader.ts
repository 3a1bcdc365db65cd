import type { syncOperations } from '#shared/api/sync.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function syncReader(_reader: Reader): Feature<typeof syncOperations, 'reader'> {
  return { handlers: {} };
}
