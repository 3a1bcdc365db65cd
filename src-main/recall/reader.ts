import type { recallOperations } from '#shared/api/recall.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function recallReader(_reader: Reader): Feature<typeof recallOperations, 'reader'> {
  return { handlers: {} };
}
