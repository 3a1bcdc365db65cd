import type { importOperations } from '#shared/api/import.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function importWriter(_writer: Writer): Feature<typeof importOperations, 'writer'> {
  return { handlers: { 'import.status': () => ({ waiting: 0 }) } };
}
