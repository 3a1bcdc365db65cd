import type { noteOperations } from '#shared/api/notes.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function noteReader(_reader: Reader): Feature<typeof noteOperations, 'reader'> {
  return { handlers: {} };
}
