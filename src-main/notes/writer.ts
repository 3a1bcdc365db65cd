import type { noteOperations } from '#shared/api/notes.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function noteWriter(_writer: Writer): Feature<typeof noteOperations, 'writer'> {
  return { handlers: {} };
}
