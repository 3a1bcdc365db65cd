import type { Note } from '#shared/api/notes.ts';
import { splitNote } from '#shared/note-text.ts';
import { clip } from '#shared/text.ts';
import { selectNotes } from '../../../archive/notes/rows.ts';
import { where } from '../../../platform/database/conditions.ts';
import { inert } from '../../../text/quoting/frame.ts';
import { asOneLine } from '../../../text/quoting/lines.ts';
import { headingOf } from '../../quoting/origin.ts';
import type { Vantage } from '../vantage.ts';

const CHARACTERS = { name: 60, gist: 110, underOwnTitle: 170 };

/** Newest first. */
export function notesHere(vantage: Vantage): Note[] {
  const here = vantage.within('notes', { onlyHere: true });
  return selectNotes(vantage.db, ...where(here, 'ORDER BY updated_at DESC, notes.id'));
}

export function noteLine({ db }: Vantage, note: Note): string {
  return `${headingOf(db, note)} ${inert(gistOf(note))}`;
}

function gistOf({ name, text }: Note): string {
  const { description, body } = splitNote(text);
  const gist = asOneLine(description ?? body.slice(0, 500));
  // A note that was given no title is named by its first line.
  if (body.startsWith(name.replace(/…$/, ''))) return clip(gist, CHARACTERS.underOwnTitle);
  return `${clip(name, CHARACTERS.name)}: ${clip(gist, CHARACTERS.gist)}`;
}

/** Whether its line leaves nothing out. */
export function fitsItsLine(note: Note): boolean {
  return gistOf(note).endsWith(asOneLine(splitNote(note.text).body));
}

/** The notes that a new session should know of, each once. An agent reads its own memory files by itself. */
export function notesToList(vantage: Vantage): Note[] {
  const here = notesHere(vantage).filter(({ id }) => !vantage.outdated.has(id));
  const isLoaded = ({ source, kind }: Note) =>
    kind === 'rule' || (kind === 'file' && source === vantage.asker.agent);
  return [...Map.groupBy(here, ({ text }) => splitNote(text).body).values()]
    .flatMap((copies) => (copies.some(isLoaded) ? [] : copies.slice(0, 1)))
    .filter((note) => !isIndex(note));
}

/** As Claude Code's `MEMORY.md` is. Its lines tell of the notes beside it, also of those that are withheld or deleted. */
function isIndex({ text }: Note): boolean {
  const lines = text.match(/^[^#\s].*/gm) ?? [];
  return lines.length > 0 && lines.every((line) => /\]\([^:)]+\.md\)/.test(line));
}
