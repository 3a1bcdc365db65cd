import type { projectOperations } from '#shared/api/projects.ts';
import type { Feature, Reader } from '../host/feature.ts';
import { itemsFrom } from './contents.ts';
import { folderOverview } from './overview.ts';
import { listProjects } from './projects.ts';

export function projectReader({ db }: Reader): Feature<typeof projectOperations, 'reader'> {
  return {
    handlers: {
      'projects.list': () => listProjects(db),
      'folders.list': () => folderOverview(db),
      'folders.contents': ({ folder }) => ({
        chats: itemsFrom(db, 'chats', folder).length,
        notes: itemsFrom(db, 'notes', folder).length,
      }),
    },
  };
}
