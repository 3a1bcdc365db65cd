import type { phoneOperations } from '#shared/api/phone.ts';
import type { Feature, Writer } from '../host/feature.ts';

export function phoneWriter(_writer: Writer): Feature<typeof phoneOperations, 'writer'> {
  return { handlers: {} };
}
