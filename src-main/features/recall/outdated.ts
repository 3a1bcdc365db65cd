// "This is outdated". What holds now is a note of the user's, so it is found, synced and erased like any other.
import { addOwnNote, newNoteId, placeOf, rewordOwnNote } from '../../archive/notes/own.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { outdatedIn } from '../quoting/outdated.ts';
import { setMark } from './marks.ts';

/** Marks the messages of a passage, or a note. Marking again rewords what holds now, or with no text leaves it. */
export function markOutdated(db: WriteDb, ids: readonly string[], holdsNow = ''): void {
  const [place] = ids.map((id) => placeOf(db, id));
  const marks = outdatedIn(db);
  const [said] = ids.flatMap((id) => marks.get(id)?.holdsNow?.id ?? []);
  if (said && holdsNow) rewordOwnNote(db, said, holdsNow);
  const note = said ?? (holdsNow && place ? addOwnNote(db, 'written', holdsNow, place, ids[0]) : newNoteId());
  for (const id of ids) setMark(db, id, 'outdated_by', note);
}

/** Takes the mark off these and off all that was marked with them. Gives the notes that said what holds now. */
export function unmarkOutdated(db: WriteDb, ids: readonly string[]): string[] {
  const notes = JSON.stringify(
    db.column(
      `SELECT outdated_by FROM recall_marks WHERE outdated_by != '' AND id ${AMONG}`,
      JSON.stringify(ids),
    ),
  );
  for (const id of db.column<string>(`SELECT id FROM recall_marks WHERE outdated_by ${AMONG}`, notes))
    setMark(db, id, 'outdated_by', '');
  return db.column(`SELECT id FROM notes WHERE id ${AMONG}`, notes);
}
