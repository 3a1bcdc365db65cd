import type { noteOperations } from '#shared/api/notes.ts';
import { noteDetails } from '../../archive/notes/rows.ts';
import { fillPlace } from '../../archive/notes/store.ts';
import { projectForFolder } from '../../archive/projects/placement.ts';
import { ensureProject } from '../../archive/projects/projects.ts';
import { editField } from '../../archive/schema/revisions.ts';
import type { Feature, Writer } from '../contract/feature.ts';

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
