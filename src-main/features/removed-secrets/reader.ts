import type { secretOperations } from '#shared/api/removed-secrets.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { removedSecrets } from './removed.ts';
import { listSuspects } from './suspects.ts';

export function secretReader({ db }: Reader): Feature<typeof secretOperations, 'reader'> {
  return {
    handlers: { 'secrets.list': () => removedSecrets(db), 'secrets.suspects': () => listSuspects(db) },
  };
}
