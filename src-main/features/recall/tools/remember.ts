import { AfterwordError } from '#shared/errors.ts';
import { newNoteId, titleFrom } from '../../../archive/notes/own.ts';
import { storeNote } from '../../../archive/notes/store.ts';
import { keepFor } from '../../../archive/projects/keeping.ts';
import { isExcluded, rememberWorktree } from '../../../archive/projects/placement.ts';
import { currentCleaner } from '../../../archive/tombstones/forget-rules.ts';
import type { WriteDb } from '../../../platform/database/database.ts';
import { realFolder } from '../../../platform/files/checkouts.ts';
import type { Vantage } from '../vantage.ts';

export function remember(
  db: WriteDb,
  vantage: Vantage<WriteDb>,
  note: { text: string; title?: string | undefined },
): string {
  const { agent = 'assistant', cwd } = vantage.asker;
  if (isExcluded(db, cwd, Date.now()))
    throw new AfterwordError(
      'forbidden',
      'The user has excluded this folder from Afterword. Nothing was saved.',
    );
  const cleaner = currentCleaner(db);
  const text = cleaner.text(note.text);
  // The session's own folder, not its repository: that folder alone may later be linked to a private project.
  const place = { folder: realFolder(cwd), projectId: vantage.ownProject };
  rememberWorktree(db, place.folder);
  // A model may well say the same thing twice, or retry a call.
  const same =
    "SELECT id FROM notes WHERE kind = 'remembered' AND folder = ? AND project_id IS ? AND text = ?";
  const id = db.value<string>(same, place.folder, place.projectId, text) ?? newNoteId();
  // Storing it again would take the mark off.
  if (vantage.outdated.has(id))
    throw new AfterwordError(
      'conflict',
      `The user has marked that as outdated. Read note ${id} to see what holds now.`,
    );
  const name = note.title ?? titleFrom(text);
  storeNote(db, cleaner, {
    id,
    source: agent,
    kind: 'remembered',
    name,
    text,
    updatedAt: Date.now(),
    ...place,
  });
  keepFor(db, 'notes', id, vantage.privateTo);
  return `Saved as note ${id}.`;
}
