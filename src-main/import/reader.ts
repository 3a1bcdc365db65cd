import type { importOperations } from '#shared/api/import.ts';
import { AGENT_IDS } from '#shared/model.ts';
import type { Feature, Reader } from '../host/feature.ts';
import { describeSettings } from './settings.ts';

export function importReader({ db }: Reader): Feature<typeof importOperations, 'reader'> {
  return {
    handlers: {
      'agents.list': () => AGENT_IDS.map((agent) => describeSettings(db, agent)),
      'import.sources': () => [],
    },
  };
}
