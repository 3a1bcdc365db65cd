import type { erasureOperations } from '#shared/api/erasure.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function erasureWriter(_writer: Writer): Feature<typeof erasureOperations, 'writer'> {
  return { handlers: {} };
}
