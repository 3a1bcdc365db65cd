import { diffArrays } from 'diff';
import { DIFF_GAP } from '#shared/diffs.ts';
import { LIMITS } from '#shared/model.ts';
import { withoutCutNotes } from './cut-notes.ts';
import { asObject, asString } from './json.ts';
import type { JsonObject } from './json.ts';

/** What an edit did to one file, in whichever of these forms its agent records it. */
export type Change =
  | { replacements: { before: string; after: string }[] }
  /** A unified diff, or hunks like one's. */
  | { patch: string };

/** From the input of a tool that writes a file, or replaces one or several texts in it. Agents name these much alike. */
export function changeIn(input: JsonObject): Change {
  const edits = Array.isArray(input.edits) ? input.edits.map(asObject) : [input];
  const replacements = edits.map((edit) => ({
    before: asString(edit.old_string ?? edit.oldText) ?? '',
    after: asString(edit.new_string ?? edit.newText ?? edit.content ?? edit.new_source) ?? '',
  }));
  return { replacements };
}

/** More than is stored, so that a secret across the stored length is still seen whole. */
const LONGEST = 2 * LIMITS.diffCharacters;
/** Past this many changed lines, finding those that stayed takes longer than it is worth. */
const MOST_CHANGES = 400;

/** Signed lines, with no file names and no line numbers. Empty if nothing changed. */
export function diffOf(change: Change): string {
  const lines =
    'patch' in change
      ? patchLines(change.patch)
      : change.replacements.flatMap(({ before, after }) => [DIFF_GAP, ...linesBetween(before, after)]);
  const hasChange = lines.some((line) => line.startsWith('+') || line.startsWith('-'));
  return hasChange
    ? lines
        .slice(lines[0] === DIFF_GAP ? 1 : 0)
        .join('\n')
        .slice(0, LONGEST)
    : '';
}

function linesOf(text: string): string[] {
  const start = withoutCutNotes(text.slice(0, LONGEST)).text;
  return start ? start.replace(/\r?\n$/, '').split(/\r?\n/) : [];
}

function linesBetween(before: string, after: string): string[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const signed = (sign: string, lines: string[]) => lines.map((line) => sign + line);
  const parts = old.length > 0 && diffArrays(old, now, { maxEditLength: MOST_CHANGES });
  if (!parts) return [...signed('-', old), ...signed('+', now)];
  return parts.flatMap(({ added, removed, value }) => signed(added ? '+' : removed ? '-' : ' ', value));
}

function patchLines(patch: string): string[] {
  const hunks = patch.replace(
    /^(?:(?:diff|index|Index:) .*\r?\n|=+\r?\n)*--- .*\r?\n\+\+\+ .*\r?\n(?=@@)/,
    '',
  );
  return linesOf(hunks).flatMap((line) => {
    if (line.startsWith(DIFF_GAP)) return DIFF_GAP;
    return /^[-+ ]|^$/.test(line) ? line || ' ' : [];
  });
}
