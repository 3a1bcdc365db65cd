import type { Note } from '#shared/api/notes.ts';
import type { Passage } from '#shared/api/search.ts';
import type { Message, ToolStep } from '#shared/model.ts';
import { asOneLine, lineOf } from '../../text/quoting/lines.ts';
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

  function passage(text: string, line: string) {
    const occurrences = find(line);
    const present = new Set(occurrences.map(({ of }) => of));
    const strength = words.reduce((sum, word) => sum + (present.has(word) ? word.importance : 0), 0);
    return { ...snippetOf(line, occurrences, length), text, strength };
  }

  /** Of a run of tools, only the steps that match are worth showing. */
  function shownOf({ text, steps: all = [] }: Message): string {
    const accepted = all.filter((step) => steps.length === 0 || steps.some((clause) => clause.accepts(step)));
    const lines = new Set(accepted.map(({ kind, detail }) => STEP_LEADS[kind] + detail));
    return (
      [...lines]
        .filter((line) => find(line).length > 0)
        .join(' · ')
        .replace(/\s+/g, ' ') || asOneLine(text)
    );
  }

  return {
    highlightsIn: (title: string) => merged(find(title).map(({ start, end }) => [start, end])),
    ofMessage(message: Message): FoundPassage {
      const { id, role, at, undone, text } = message;
      return { messageId: id, role, at, ...(undone && { undone }), ...passage(text, shownOf(message)) };
    },
    ofNote({ id, updatedAt, text }: Note): FoundPassage {
      return { messageId: id, role: 'note', at: updatedAt, ...passage(text, lineOf({ role: 'note', text })) };
    },
  };
}
