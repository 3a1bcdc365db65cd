import type { securityOperations } from '#shared/api/security.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function securityWriter(_writer: Writer): Feature<typeof securityOperations, 'writer'> {
  return { handlers: {} };
}
