import type { projectOperations } from '#shared/api/projects.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function projectReader(_reader: Reader): Feature<typeof projectOperations, 'reader'> {
  return { handlers: {} };
}
