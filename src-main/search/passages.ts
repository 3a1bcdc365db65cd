import type { Note } from '#shared/api/notes.ts';
import type { Passage } from '#shared/api/search.ts';
import type { Message, ToolStep } from '#shared/model.ts';
import { splitNote } from '#shared/note-text.ts';
import type { FoundClause } from './clauses.ts';
import { createMatcher } from './matcher.ts';
import { asOneLine, merged, snippetOf } from './snippets.ts';
import type { StepClause } from './steps.ts';

export interface FoundPassage extends Passage {
  /** The whole message or note. */
  text: string;
  /** The words of the query that it has. A rarity is an IDF: near 0 for a word in every message, 7 for one in 1,000. */
  words: Array<{ word: string; rarity: number }>;
  /** The sum of those rarities. */
  strength: number;
  /** That sum as a share of the whole query's, from 0 to 1. Words found nowhere count as the rarest. */
  coverage: number;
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
  const wholeStrength = strengthOf(words);

  function passage(text: string, line: string) {
    const occurrences = find(line);
    const present = new Set(occurrences.map(({ of }) => of));
    const matched = words.filter((word) => present.has(word));
    return {
      ...snippetOf(line, occurrences, length),
      text,
      words: matched.map(({ phrases, importance }) => ({
        word: phrases[0]?.join(' ') ?? '',
        rarity: importance,
      })),
      strength: strengthOf(matched),
      coverage: strengthOf(matched) / (wholeStrength || 1),
    };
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
      const { description = '', body } = splitNote(text);
      return {
        messageId: id,
        role: 'note',
        at: updatedAt,
        ...passage(text, asOneLine(`${description}\n${body}`)),
      };
    },
  };
}

function strengthOf(clauses: readonly FoundClause[]): number {
  return clauses.reduce((sum, { importance }) => sum + importance, 0);
}
