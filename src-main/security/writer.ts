import type { AutoLock, securityOperations } from '#shared/api/security.ts';
import type { Feature, Writer } from '../host/feature.ts';
import { setting } from '../workspace/settings.ts';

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
