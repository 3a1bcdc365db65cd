import fs from 'node:fs';
import type { importOperations } from '#shared/api/import.ts';
import { AGENT_IDS } from '#shared/model.ts';
import { findChat } from '../../archive/chats/rows.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { describeSettings } from './settings.ts';

export function importReader({ db }: Reader): Feature<typeof importOperations, 'reader'> {
  return {
    handlers: {
      'agents.list': () => AGENT_IDS.map((agent) => describeSettings(db, agent)),
      'import.sources': ({ chat }) => {
        const files = db.column<string>(
          `SELECT file.value ->> 'path' FROM chats JOIN sources ON agent = source AND sources.session_id = chats.session_id,
             json_each(files) AS file WHERE chats.key = ?`,
          findChat(db, chat).key,
        );
        return files.filter((file) => fs.existsSync(file));
      },
    },
  };
}
