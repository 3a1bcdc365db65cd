import type { projectOperations } from '#shared/api/projects.ts';
import type { Feature, Writer } from '../host/feature.ts';
import { excludeFolder, includeFolder, linkFolder, relinkFolder, unlinkFolder } from './folders.ts';
import { ensureProject, removeProject, renameProject, setProjectPrivate } from './projects.ts';

export function projectWriter({ write }: Writer): Feature<typeof projectOperations, 'writer'> {
  return {
    handlers: {
      'projects.create': ({ name }) => write((db) => ({ id: ensureProject(db, name) })),
      'projects.rename': ({ project, name }) => write((db) => renameProject(db, project, name)),
      'projects.setPrivate': (input) => write((db) => setProjectPrivate(db, input.project, input.private)),
      'projects.remove': ({ project }) => write((db) => removeProject(db, project)),
      'folders.link': ({ folder, project, existing }) =>
        write((db) => linkFolder(db, folder, project, { existing })),
      'folders.unlink': ({ folder, project }) => write((db) => unlinkFolder(db, folder, project)),
      'folders.relink': ({ from, to }) => write((db) => relinkFolder(db, from, to)),
      'folders.exclude': ({ folder }) => write((db) => excludeFolder(db, folder)),
      'folders.include': ({ folder }) => write((db) => includeFolder(db, folder)),
    },
  };
}
