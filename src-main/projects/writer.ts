import type { projectOperations } from '#shared/api/projects.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function projectWriter(_writer: Writer): Feature<typeof projectOperations, 'writer'> {
  return { handlers: {} };
}
