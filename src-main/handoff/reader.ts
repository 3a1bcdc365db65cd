import type { handoffOperations } from '#shared/api/handoff.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function handoffReader(_reader: Reader): Feature<typeof handoffOperations, 'reader'> {
  return { handlers: {} };
}
