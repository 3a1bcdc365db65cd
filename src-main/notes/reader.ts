import type { noteOperations, NoteProblem } from '#shared/api/notes.ts';
import type { Feature, Reader } from '../host/feature.ts';
import { allNotes, noteDetails, noteSummaries } from './rows.ts';

export function noteReader({ db }: Reader): Feature<typeof noteOperations, 'reader'> {
  return {
    handlers: {
      'notes.list': () => noteSummaries(db),
      'notes.all': () => allNotes(db),
      'notes.get': ({ note }) => noteDetails(db, note),
      'notes.problems': () =>
        db.all<NoteProblem>('SELECT path, problem AS cause FROM note_files WHERE problem NOT NULL'),
    },
  };
}
