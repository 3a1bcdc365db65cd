import type { searchOperations } from '#shared/api/search.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function searchReader(_reader: Reader): Feature<typeof searchOperations, 'reader'> {
  return { handlers: {} };
}
