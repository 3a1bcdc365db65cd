import type { handoffOperations } from '#shared/api/handoff.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { chatsNear } from './nearby.ts';

export function handoffReader({ db }: Reader): Feature<typeof handoffOperations, 'reader'> {
  return { handlers: { 'handoff.chats': (input) => chatsNear(db, input) } };
}
