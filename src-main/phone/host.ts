import type { phoneOperations } from '#shared/api/phone.ts';
import type { HostContext } from '../host/context.ts';
import type { Feature } from '../host/feature.ts';

export function phoneHost(_host: HostContext): Feature<typeof phoneOperations, 'host'> {
  return { handlers: {} };
}
