import type { Role } from '#shared/model.ts';
import { splitNote } from '#shared/note-text.ts';
import { asOneLine } from '../search/snippets.ts';

/** A message or note as one line, which is what an excerpt's offsets count in. */
export function lineOf({ role, text }: { role: Role | 'note'; text: string }): string {
  if (role !== 'note') return asOneLine(text);
  const { description = '', body } = splitNote(text);
  return asOneLine(`${description}\n${body}`);
}
