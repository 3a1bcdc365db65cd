import type { handoffOperations } from '#shared/api/handoff.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function handoffWriter(_writer: Writer): Feature<typeof handoffOperations, 'writer'> {
  return { handlers: {} };
}
