import type { Note } from '#shared/api/notes.ts';
import { splitNote } from '#shared/note-text.ts';
import { clip } from '#shared/text.ts';
import { selectNotes } from '../../archive/notes/rows.ts';
import { where } from '../../platform/database/conditions.ts';
import { CONTEXT_CHARACTERS, fitting, framed, heading, inert } from '../../text/quoting/frame.ts';
import { asOneLine } from '../../text/quoting/lines.ts';
import { projectName } from '../quoting/origin.ts';
import type { Vantage } from './vantage.ts';

const ADVICE =
  'These are notes on this project that you have not loaded. Open one with the afterword `read` tool when you need it; `notes` lists them all.';
const MOST_NOTES = 12;

/** Newest first. */
export function notesHere(vantage: Vantage): Note[] {
  const here = vantage.within('notes', { onlyHere: true });
  return selectNotes(vantage.db, ...where(here, 'ORDER BY updated_at DESC, notes.id'));
}

export function noteLine({ db }: Vantage, note: Note): string {
  const { description, body } = splitNote(note.text);
  const origin = heading({ ...note, at: note.updatedAt, project: projectName(db, note) });
  return `${origin} ${inert(`${clip(note.name, 60)}: ${clip(asOneLine(description ?? body.slice(0, 500)), 110)}`)}`;
}

/** For the start of a session. An agent reads its own memory files by itself. */
export function noteIndex(vantage: Vantage): string {
  const lines = notesHere(vantage)
    .filter(({ source, kind }) => source !== vantage.asker.agent || kind === 'remembered')
    .slice(0, MOST_NOTES)
    .map((note) => ({ text: noteLine(vantage, note) }));
  const shown = fitting(ADVICE, lines, CONTEXT_CHARACTERS).map(({ text }) => text);
  return shown.length > 0 ? framed(ADVICE, shown) : '';
}
