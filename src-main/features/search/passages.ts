import type { Note } from '#shared/api/notes.ts';
import type { Passage } from '#shared/api/search.ts';
import { shownLine } from '#shared/markdown/shown.ts';
import type { Message, ToolStep } from '#shared/model.ts';
import { readableNote } from '#shared/note-text.ts';
import { asOneLine } from '../../text/quoting/lines.ts';
import type { FoundClause } from './clauses.ts';
import { createMatcher } from './matcher.ts';
import { merged, snippetOf } from './snippets.ts';
import type { StepClause } from './steps.ts';

export interface FoundPassage extends Passage {
  /** The whole message or note. */
  text: string;
  /** The summed rarities of the query's words that it has. */
  strength: number;
}

const STEP_LEADS: Record<ToolStep['kind'], string> = {
  command: '$ ',
  edit: 'edited ',
  read: 'read ',
  other: '',
};

/** Turns messages and notes into the passages that one query found in them. */
export function passageMaker(clauses: readonly FoundClause[], steps: readonly StepClause[], length: number) {
  const find = createMatcher(clauses);
  const words = clauses.filter(({ role }) => role === 'word');

  /** As the reader shows it, unless that hides every match, as it would in a link's address. */
  function lineWithMatches(text: string, role: Passage['role']) {
    const line = shownLine(text, role);
    const occurrences = find(line);
    if (occurrences.length > 0) return { line, occurrences };
    const source = asOneLine(text);
    const hidden = find(source);
    return { line: hidden.length > 0 ? source : line, occurrences: hidden };
  }

  function passage(text: string, shown: string, role: Passage['role']) {
    const { line, occurrences } = lineWithMatches(shown, role);
    const present = new Set(occurrences.map(({ of }) => of));
    const strength = words.reduce((sum, word) => sum + (present.has(word) ? word.importance : 0), 0);
    return { ...snippetOf(line, occurrences, length), text, strength };
  }

  /** Of a run of tools, only the steps that match are worth showing. */
  function shownOf({ text, steps: all = [] }: Message): string {
    const accepted = all.filter((step) => steps.length === 0 || steps.some((clause) => clause.accepts(step)));
    const lines = new Set(accepted.map(({ kind, detail }) => STEP_LEADS[kind] + detail));
    return [...lines].filter((line) => find(line).length > 0).join(' · ') || text;
  }

  return {
    highlightsIn: (title: string) => merged(find(title).map(({ start, end }) => [start, end])),
    ofMessage(message: Message): FoundPassage {
      const { id, role, at, undone, text } = message;
      return {
        messageId: id,
        role,
        at,
        ...(undone && { undone }),
        ...passage(text, shownOf(message), role),
      };
    },
    ofNote({ id, updatedAt, text }: Note): FoundPassage {
      return { messageId: id, role: 'note', at: updatedAt, ...passage(text, readableNote(text), 'note') };
    },
  };
}
