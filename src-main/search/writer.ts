import type { searchOperations } from '#shared/api/search.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function searchWriter(_writer: Writer): Feature<typeof searchOperations, 'writer'> {
  return { handlers: {} };
}
