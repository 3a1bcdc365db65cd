import type { Role } from '#shared/model.ts';
import { readableNote } from '#shared/note-text.ts';

/** A message or note as one line, which is what an excerpt's offsets count in. */
export function lineOf({ role, text }: { role: Role | 'note'; text: string }): string {
  return asOneLine(role === 'note' ? readableNote(text) : text);
}

/** A text as one line for a model, which wants a link's address. People get `shownLine`. */
export function asOneLine(text: string): string {
  return text
    .replace(/^(?:```\w*$|#{1,6} |\|[-:| ]+$)/gm, '')
    .replace(/^\|(.*)\|$/gm, (_, cells: string) => cells.replaceAll('|', '·'))
    .replace(/`([^`\n]{1,200})`/g, '$1')
    .replace(/\*\*(\w[^*\n]{0,200})\*\*/g, '$1')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}
