import type { projectOperations } from '#shared/api/projects.ts';
import { itemsFrom } from '../../archive/folders/contents.ts';
import { listProjects } from '../../archive/projects/projects.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { folderOverview } from './overview.ts';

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
