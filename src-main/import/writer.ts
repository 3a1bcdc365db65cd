import type { importOperations } from '#shared/api/import.ts';
import type { Feature, Writer } from '../host/feature.ts';
import { addFolder, configure, removeFolder } from './settings.ts';

export function importWriter({ db, write }: Writer): Feature<typeof importOperations, 'writer'> {
  const none = { now: 0, '30d': 0, all: 0 };
  return {
    handlers: {
      'agents.configure': (change) => write(() => configure(db, change)),
      'agents.addFolder': ({ agent, folder }) => write(() => addFolder(db, agent, folder)),
      'agents.removeFolder': ({ agent, folder }) => write(() => removeFolder(db, agent, folder)),
      'agents.count': () => ({ windows: none, rescuable: none }),
      'import.run': () => ({ sessions: [], newChats: 0, newMessages: 0, problems: [] }),
      'import.session': () => {},
      'import.status': () => ({ waiting: 0, done: 0, scanning: false, pausedWhile: null }),
      'import.health': () => [],
    },
  };
}
