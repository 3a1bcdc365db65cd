import type { syncOperations } from '#shared/api/sync.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { requireAccount } from './account.ts';
import { listDevices } from './devices.ts';

export function syncReader({ db }: Reader): Feature<typeof syncOperations, 'reader'> {
  return {
    handlers: {
      'sync.devices': () => listDevices(db),
      'sync.recoveryKey': () => ({ recoveryKey: requireAccount(db).key }),
    },
  };
}
