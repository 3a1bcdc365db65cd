import { SHORTEST_FORGOTTEN } from '#shared/erasure.ts';
import { LIMITS, SECRET_MARK } from '#shared/model.ts';
import { beginning } from '#shared/text.ts';
import type { ReadDb } from '../../platform/database/database.ts';

// A stored message, step or title may have been shortened in the middle of a text that is removed later.
// A rule knows only whole texts, so these beginnings are removed at the one moment when we hold the text.

const CUT = /(?:…|\n\n\[[\d,]+ more characters? left out\](?:\s\[\d+ images? attached\])?)$/;
const LONGEST_CUT_NOTE = 100;

export function withoutCutRemains(content: string, text: string): string {
  if (content.length < LIMITS.titleCharacters - 1) return content;
  const note = CUT.exec(content.slice(-LONGEST_CUT_NOTE))?.[0];
  if (!note) return content;
  const kept = content.slice(0, -note.length);
  const head = text.slice(0, SHORTEST_FORGOTTEN);
  for (let at = kept.indexOf(head, kept.length - text.length); at >= 0; at = kept.indexOf(head, at + 1)) {
    if (text.startsWith(kept.slice(at))) return kept.slice(0, at) + SECRET_MARK + note;
  }
  return content;
}

/** The keys of the messages that are long enough to have been cut, and hold the text's beginning. */
export function messagesMaybeCut(db: ReadDb, text: string): number[] {
  const head = beginning(text, SHORTEST_FORGOTTEN);
  return db.column<number>(
    `SELECT key FROM messages WHERE (octet_length(text) >= ? AND instr(text, ?))
       OR (octet_length(steps) >= ? AND instr(steps, '…"}') AND instr(steps, ?))`,
    LIMITS.messageCharacters - LONGEST_CUT_NOTE,
    head,
    LIMITS.stepCharacters,
    JSON.stringify(head).slice(1, -1),
  );
}
