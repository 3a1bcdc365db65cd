import type { erasureOperations } from '#shared/api/erasure.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function erasureReader(_reader: Reader): Feature<typeof erasureOperations, 'reader'> {
  return { handlers: {} };
}
