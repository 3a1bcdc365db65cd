import type { noteOperations } from '#shared/api/notes.ts';
import { placeNote } from '../../archive/notes/place.ts';
import { noteDetails } from '../../archive/notes/rows.ts';
import { ensureProject } from '../../archive/projects/projects.ts';
import type { Feature, Writer } from '../contract/feature.ts';

export function noteWriter({ write }: Writer): Feature<typeof noteOperations, 'writer'> {
  return {
    handlers: {
      'notes.place': ({ notes, folder, project }) =>
        write((db) => {
          const projectId = project && ensureProject(db, project);
          for (const note of notes) placeNote(db, noteDetails(db, note).id, { folder, projectId });
        }),
    },
  };
}
