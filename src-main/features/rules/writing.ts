import type { Input } from '#shared/api/index.ts';
import { AfterwordError } from '#shared/errors.ts';
import { LIMITS } from '#shared/model.ts';
import { tidied } from '#shared/note-text.ts';
import { count } from '#shared/text.ts';
import { addOwnNote, rewordOwnNote } from '../../archive/notes/own.ts';
import { placeNote } from '../../archive/notes/place.ts';
import { noteDetails } from '../../archive/notes/rows.ts';
import { keepFor } from '../../archive/projects/keeping.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { outdatedIn } from '../quoting/outdated.ts';
import { resolvePlace } from './places.ts';

/** Saying the same again for the same place gives the id that it has, and it is then no longer outdated. */
export function writeOwn(db: WriteDb, { kind, text, place, madeFrom }: Input<'rules.write'>): string {
  const resolved = resolvePlace(db, place);
  const beside = typeof place === 'object' && 'beside' in place ? place.beside : undefined;
  const wording = checked(kind, text ?? textOf(db, beside));
  const same = db.value<string>(
    'SELECT id FROM notes WHERE kind = ? AND text = ? AND folder IS ? AND project_id IS ?',
    kind,
    currentCleaner(db).text(wording),
    resolved.folder,
    resolved.projectId,
  );
  if (same && outdatedIn(db).has(same)) rewordOwnNote(db, same, wording);
  return same ?? addOwnNote(db, kind, wording, resolved, madeFrom ?? beside);
}

export function editOwn(db: WriteDb, { note, text, place }: Input<'rules.edit'>): void {
  rewordOwnNote(db, note, checked(noteDetails(db, note).kind, text));
  if (!place) return;
  const resolved = resolvePlace(db, place);
  // The folder first, or the old one would keep it private.
  placeNote(db, note, { folder: resolved.folder, projectId: undefined });
  placeNote(db, note, { folder: undefined, projectId: resolved.projectId });
  keepFor(db, 'notes', note, resolved.privateTo);
}

function textOf(db: WriteDb, id = ''): string {
  return (
    db.value<string>(
      'SELECT text FROM messages WHERE id = :id UNION ALL SELECT text FROM notes WHERE id = :id',
      { id },
    ) ?? ''
  );
}

function checked(kind: string, text: string): string {
  const most = kind === 'rule' ? LIMITS.ruleCharacters : LIMITS.noteCharacters;
  const wording = tidied(text);
  if (wording && wording.length <= most) return wording;
  const noun = kind === 'rule' ? 'rule' : 'note';
  throw new AfterwordError(
    'invalid-input',
    wording
      ? `A ${noun} can have at most ${count(most, 'character')}. Shorten it, or make several.`
      : `Write the ${noun}'s text.`,
  );
}
