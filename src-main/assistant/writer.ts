import type { assistantOperations } from '#shared/api/assistant.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function assistantWriter(_writer: Writer): Feature<typeof assistantOperations, 'writer'> {
  return { handlers: {} };
}
