import type { AutoLock, securityOperations } from '#shared/api/locking.ts';
import { setting } from '../../platform/database/settings.ts';
import type { Feature, Writer } from '../contract/feature.ts';

const autoLock = setting<AutoLock>('auto-lock', { idleMinutes: null, withScreen: false });

export function securityWriter({ db, write }: Writer): Feature<typeof securityOperations, 'writer'> {
  return {
    handlers: {
      'security.autoLock': () => autoLock.read(db),
      'security.setAutoLock': (change) =>
        write(() => autoLock.write(db, { ...autoLock.read(db), ...change })),
    },
  };
}
