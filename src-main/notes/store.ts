import type { NoteKind } from '#shared/api/notes.ts';
import type { Source } from '#shared/model.ts';
import { isErased } from '../erasure/tombstones.ts';
import type { Cleaner } from '../redaction/clean.ts';
import { indexNote, unindexNote } from '../search/message-index.ts';
import type { WriteDb } from '../workspace/database.ts';
import { nextRevision } from '../workspace/revisions.ts';
import { deviceId } from '../workspace/settings.ts';

/** A note as a memory file, an agent, sync or a backup gave it, with nothing removed. */
export interface RawNote {
  id: string;
  source: Source;
  kind: NoteKind;
  name: string;
  text: string;
  /** Unix milliseconds. */
  updatedAt: number;
  /** This computer, unless given. Set once. */
  deviceId?: string;
  /** These two only fill in what is unknown, and never undo the user's edit. */
  folder?: string | null;
  projectId?: string | null;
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
  else if (isLater(version, stored)) rewriteNote(db, stored.key, version);
  fillPlace(db, note.id, note);
}

function isLater(version: Version, than: Version): boolean {
  return version.updatedAt === than.updatedAt ? version.text > than.text : version.updatedAt > than.updatedAt;
}

function insertNote(db: WriteDb, note: RawNote): void {
  const { lastInsertRowid } = db.run(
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
  indexNote(db, Number(lastInsertRowid));
}

function rewriteNote(db: WriteDb, key: number, { name, text, updatedAt }: Version): void {
  unindexNote(db, key);
  db.run(
    'UPDATE notes SET name = ?, text = ?, updated_at = ?, revision = ? WHERE key = ?',
    name,
    text,
    updatedAt,
    nextRevision(db),
    key,
  );
  indexNote(db, key);
}

/** Runs the stored notes through a cleaner whose rules have changed. */
export function cleanNotesAgain(db: WriteDb, cleaner: Cleaner): void {
  const notes = db.all<Version & { key: number }>(
    'SELECT key, name, text, updated_at AS updatedAt FROM notes',
  );
  for (const note of notes) {
    const name = cleaner.title(note.name);
    const text = cleaner.text(note.text);
    if (name === note.name && text === note.text) continue;
    // A moment later, so that it beats the old text on every device.
    rewriteNote(db, note.key, { name, text, updatedAt: note.updatedAt + 1 });
  }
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
