import type { syncOperations } from '#shared/api/sync.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function syncWriter(_writer: Writer): Feature<typeof syncOperations, 'writer'> {
  return { handlers: {} };
}
