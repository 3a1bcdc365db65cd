import type { recallOperations } from '#shared/api/recall.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function recallWriter(_writer: Writer): Feature<typeof recallOperations, 'writer'> {
  return { handlers: {} };
}
