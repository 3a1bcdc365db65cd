import type { NoteKind } from '#shared/api/notes.ts';
import type { Source } from '#shared/model.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { hasChangedSince } from '../../platform/files/versions.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { keepPrivate } from '../projects/keeping.ts';
import { storedForms } from '../projects/veils.ts';
import { nextRevision, renewKey } from '../schema/revisions.ts';
import { currentCleaner } from '../tombstones/forget-rules.ts';
import { isErased } from '../tombstones/tombstones.ts';
import { siblingId } from './note-ids.ts';
import { noteSuspectsOfNote } from './suspects.ts';

/** A note as a memory file, an agent, sync or a backup gave it, with nothing removed. */
export interface RawNote {
  id: string;
  source: Source;
  kind: NoteKind;
  name: string;
  text: string;
  /** Unix milliseconds. */
  updatedAt: number;
  /** The memory file on this computer that it was just read from. */
  file?: string;
  /** This computer, unless given. Set once. */
  deviceId?: string;
  /** These two only fill in what is unknown, and never undo the user's edit. */
  folder?: string | null;
  projectId?: string | null;
}

/** A cleaned text is dated this much later, so that it beats the original on every device. */
export const CLEANING_MS = 1;

/** Rounds up, so that two computers' edits are never so close together that one passes for a cleaning of the other. */
export function timeOfEdit(at: number): number {
  const step = 10 * CLEANING_MS;
  return Math.ceil(at / step) * step;
}

interface Version {
  name: string;
  text: string;
  updatedAt: number;
}

/** The one way in for notes. The later version wins, in any order of arrival, and what was erased stays out. */
export function storeNote(db: WriteDb, cleaner: Cleaner, note: RawNote): void {
  if (isErased(db, 'note', note.id)) return;
  const version = {
    name: cleaner.title(note.name),
    text: cleaner.text(note.text),
    updatedAt: note.updatedAt,
  };
  const stored = db.get<Version & { key: number }>(
    'SELECT key, name, text, updated_at AS updatedAt FROM notes WHERE id = ?',
    note.id,
  );
  if (!stored) insertNote(db, { ...note, ...version });
  else if (isLater(version, stored)) {
    const isEdit = version.text !== stored.text && version.updatedAt !== stored.updatedAt + CLEANING_MS;
    if (isEdit) keepForOtherFiles(db, note, stored);
    rewriteNote(db, stored, version);
  }
  fillPlace(db, note.id, note);
  if (note.folder) keepPrivate(db, 'notes', [note.id]);
}

const SHARED_BY_COPIES = 'folder, project_id, kept_for, stamps, suspects, rotated_marks';

/** Copies of a file share a note until one of them changes. The others then get a note of their own. */
function keepForOtherFiles(db: WriteDb, { id, source, kind, file }: RawNote, stored: Version): void {
  const others = db
    .all<{ path: string; version: string }>('SELECT path, version FROM note_files WHERE note_id = ?', id)
    // One that has changed as well is about to be read again.
    .filter(
      ({ path, version }) => !(file && storedForms(file).includes(path)) && !hasChangedSince(path, version),
    );
  if (others.length === 0) return;
  const own = siblingId(id);
  insertNote(db, { ...stored, id: own, source, kind });
  db.run(
    `UPDATE notes SET (${SHARED_BY_COPIES}) =
       (SELECT ${SHARED_BY_COPIES} FROM notes WHERE id = :id) WHERE id = :own`,
    { id, own },
  );
  for (const { path } of others) db.run('UPDATE note_files SET note_id = ? WHERE path = ?', own, path);
}

function isLater(version: Version, than: Version): boolean {
  return version.updatedAt === than.updatedAt ? version.text > than.text : version.updatedAt > than.updatedAt;
}

function insertNote(db: WriteDb, note: RawNote): void {
  db.run(
    'INSERT INTO notes (id, source, kind, device_id, name, text, updated_at, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    note.id,
    note.source,
    note.kind,
    note.deviceId ?? deviceId.read(db),
    note.name,
    note.text,
    note.updatedAt,
    nextRevision(db),
  );
}

function rewriteNote(db: WriteDb, stored: Version & { key: number }, version: Version): void {
  const isReworded = version.name !== stored.name || version.text !== stored.text;
  db.run(
    `UPDATE notes SET name = :name, text = :text, updated_at = :updatedAt, revision = :revision
      ${isReworded ? ', retracted = :revision, suspects = NULL' : ''} WHERE key = :key`,
    {
      ...version,
      revision: nextRevision(db),
      key: isReworded ? renewKey(db, 'notes', stored.key) : stored.key,
    },
  );
}

/** Runs stored notes through a cleaner whose rules have changed. Says whether any changed. */
export function cleanNotesAgain(db: WriteDb, cleaner: Cleaner, only?: string): boolean {
  const notes = db.all<Version & { key: number; id: string; isSuspected: number | null }>(
    "SELECT key, id, name, text, updated_at AS updatedAt, suspects != '[]' AS isSuspected FROM notes WHERE id = coalesce(?, id)",
    only ?? null,
  );
  const altered = notes.filter((note) => {
    const name = cleaner.title(note.name);
    const text = cleaner.text(note.text);
    if (name === note.name && text === note.text) return false;
    rewriteNote(db, note, { name, text, updatedAt: note.updatedAt + CLEANING_MS });
    // This cleaner may have left what is suspected.
    if (note.isSuspected) noteSuspectsOfNote(db, currentCleaner(db), note.id);
    return true;
  });
  return altered.length > 0;
}

/** Gives a note the folder or project that it lacks, unless the user chose to leave it without. */
export function fillPlace(db: WriteDb, id: string, place: Pick<RawNote, 'folder' | 'projectId'>): void {
  for (const [field, value] of Object.entries({ folder: place.folder, project_id: place.projectId })) {
    const isOpen = `id = ? AND ${field} IS NULL AND stamps -> '$.${field}' IS NULL`;
    if (value && db.value(`SELECT 1 FROM notes WHERE ${isOpen}`, id)) {
      db.run(`UPDATE notes SET ${field} = ?, revision = ? WHERE id = ?`, value, nextRevision(db), id);
    }
  }
}
