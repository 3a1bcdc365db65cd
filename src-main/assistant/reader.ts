import type { assistantOperations } from '#shared/api/assistant.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function assistantReader(_reader: Reader): Feature<typeof assistantOperations, 'reader'> {
  return { handlers: {} };
}
