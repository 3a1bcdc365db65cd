import type { secretOperations } from '#shared/api/secrets.ts';
import type { Feature, Reader } from '../host/feature.ts';
import { removedSecrets } from './removed.ts';

export function secretReader({ db }: Reader): Feature<typeof secretOperations, 'reader'> {
  return { handlers: { 'secrets.list': () => removedSecrets(db) } };
}
