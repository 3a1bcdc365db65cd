import { SHORTEST_FORGOTTEN } from '#shared/erasure.ts';
import { LIMITS, SECRET_MARK } from '#shared/model.ts';
import { foldCase } from './fingerprints.ts';

// A stored message, step or title may have been shortened in the middle of a text that is removed later.
// A rule knows only whole texts, so these beginnings are removed at the one moment when we hold the text.

const CUT = /(?:…|\n\n\[[\d,]+ more characters? left out\](?:\s\[\d+ images? attached\])?)$/;
const LONGEST_CUT_NOTE = 100;

export function withoutCutRemains(content: string, text: string): string {
  if (content.length < LIMITS.titleCharacters - 1) return content;
  const note = CUT.exec(content.slice(-LONGEST_CUT_NOTE))?.[0];
  if (!note) return content;

  const [kept, whole] = [foldCase(content.slice(0, -note.length)), foldCase(text)];
  const head = whole.slice(0, SHORTEST_FORGOTTEN);
  for (let at = kept.indexOf(head, kept.length - whole.length); at >= 0; at = kept.indexOf(head, at + 1)) {
    if (whole.startsWith(kept.slice(at))) return content.slice(0, at) + SECRET_MARK + note;
  }
  return content;
}
