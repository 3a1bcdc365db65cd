import type { noteOperations } from '#shared/api/notes.ts';
import { allNotes, noteDetails, noteProblems, noteSummaries } from '../../archive/notes/rows.ts';
import type { Feature, Reader } from '../contract/feature.ts';

export function noteReader({ db }: Reader): Feature<typeof noteOperations, 'reader'> {
  return {
    handlers: {
      'notes.list': () => noteSummaries(db),
      'notes.all': () => allNotes(db),
      'notes.get': ({ note }) => noteDetails(db, note),
      'notes.problems': () => noteProblems(db),
    },
  };
}
