import type { secretOperations } from '#shared/api/secrets.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function secretWriter(_writer: Writer): Feature<typeof secretOperations, 'writer'> {
  return { handlers: {} };
}
