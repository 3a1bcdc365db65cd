import type { backupOperations } from '#shared/api/backup.ts';
import type { HostContext } from '../host/context.ts';
import type { Feature } from '../host/feature.ts';

export function backupHost({ workspace }: HostContext): Feature<typeof backupOperations, 'host'> {
  return { handlers: { 'workspace.retry': () => workspace.retry() } };
}
