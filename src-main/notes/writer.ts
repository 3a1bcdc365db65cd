import type { noteOperations } from '#shared/api/notes.ts';
import type { Feature, Writer } from '../host/feature.ts';
import { projectForFolder } from '../projects/placement.ts';
import { ensureProject } from '../projects/projects.ts';
import { editField } from '../workspace/revisions.ts';
import { noteDetails } from './rows.ts';
import { fillPlace } from './store.ts';

export function noteWriter({ write }: Writer): Feature<typeof noteOperations, 'writer'> {
  return {
    handlers: {
      'notes.place': ({ notes, folder, project }) =>
        write((db) => {
          const projectId = project && ensureProject(db, project);
          for (const note of notes) {
            const { id } = noteDetails(db, note);
            if (folder !== undefined) editField(db, 'notes', id, 'folder', folder);
            if (projectId === undefined) fillPlace(db, id, { projectId: projectForFolder(db, folder) });
            else editField(db, 'notes', id, 'project_id', projectId);
          }
        }),
    },
  };
}
