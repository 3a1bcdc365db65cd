import type { phoneOperations, SavedPhoneState } from '#shared/api/phone.ts';
import type { Feature, Writer } from '../../features/contract/feature.ts';
import { setting } from '../../platform/database/settings.ts';

const saved = setting<SavedPhoneState>('phone', {
  enabled: false,
  access: null,
  credentials: null,
  phones: [],
});

export function phoneWriter({ db, write }: Writer): Feature<typeof phoneOperations, 'writer'> {
  return {
    handlers: {
      'phone.load': () => saved.read(db),
      'phone.save': (state) => write(() => saved.write(db, state)),
    },
  };
}
