import fs from 'node:fs';
import type { importOperations } from '#shared/api/import.ts';
import { AGENT_IDS, isAgent } from '#shared/model.ts';
import { chatSummary, findChat } from '../../archive/chats/rows.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { sessionOnDisk } from './session-on-disk.ts';
import { describeSettings } from './settings.ts';
import { sourceOf } from './sources.ts';

export function importReader({ db }: Reader): Feature<typeof importOperations, 'reader'> {
  return {
    handlers: {
      'agents.list': () => AGENT_IDS.map((agent) => describeSettings(db, agent)),
      'import.sources': ({ chat }) => {
        const { source: agent, sessionId: id } = chatSummary(db, findChat(db, chat).key);
        if (!isAgent(agent) || id === null) return [];
        const kept = sourceOf(db, { agent, id })?.paths;
        const files = kept
          ? (JSON.parse(kept) as string[])
          : (sessionOnDisk(db, { agent, id })?.session.paths ?? []);
        return files.filter((file) => fs.existsSync(file));
      },
    },
  };
}
