import type { recallOperations } from '#shared/api/recall.ts';
import type { HostContext } from '../host/context.ts';
import type { Feature } from '../host/feature.ts';

export function recallHost(_host: HostContext): Feature<typeof recallOperations, 'host'> {
  return { handlers: {} };
}
