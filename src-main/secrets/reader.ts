import type { secretOperations } from '#shared/api/secrets.ts';
import type { Feature, Reader } from '../host/feature.ts';

export function secretReader(_reader: Reader): Feature<typeof secretOperations, 'reader'> {
  return { handlers: {} };
}
