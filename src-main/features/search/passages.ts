import type { Note } from '#shared/api/notes.ts';
import type { Passage } from '#shared/api/search.ts';
import { shownLine } from '#shared/markdown/shown.ts';
import type { Message } from '#shared/model.ts';
import { readableNote } from '#shared/note-text.ts';
import type { Neighbour } from '../../archive/vectors/vector-index.ts';
import { asOneLine } from '../../text/quoting/lines.ts';
import type { Choice } from './candidates.ts';
import type { FoundClause } from './clauses.ts';
import { createMatcher } from './matcher.ts';
import { merged, snippetOf } from './snippets.ts';
import { likelyLines, linesOfCall, linesOfWork } from './step-lines.ts';
import type { StepLine } from './step-lines.ts';
import type { StepClause } from './steps.ts';

export interface FoundPassage extends Passage {
  /** The whole message or note. */
  text: string;
  /** The summed rarities of the query's words that it has. */
  strength: number;
  /** How well it matches, by words and by meaning. */
  score: number;
  /** For one that is there by its meaning: where in the text, and how near. */
  neighbour?: Neighbour | undefined;
}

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

  function passage(
    text: string,
    whole: string,
    role: Passage['role'],
    { score = 0, neighbour }: Partial<Choice>,
  ) {
    const part = neighbour && text.slice(neighbour.start, neighbour.end);
    const shown = part === undefined ? whole : role === 'note' ? readableNote(part) : part;
    const { line, occurrences } = lineWithMatches(shown, role);
    const present = new Set(occurrences.map(({ of }) => of));
    const strength = words.reduce((sum, word) => sum + (present.has(word) ? word.importance : 0), 0);
    return {
      ...snippetOf(line, occurrences, length),
      text,
      strength,
      score,
      neighbour,
      ...(neighbour && { byMeaning: true as const }),
    };
  }

  const likely = likelyLines(clauses.flatMap(({ phrases }) => phrases));
  const onlyWork = steps.find(({ work }) => work)?.work;
  const worthOf = ({ text }: StepLine) =>
    [...new Set(find(text).map(({ of }) => of))].reduce((sum, { importance }) => sum + importance, 0);

  /** Of a run of tools, only the steps that match are worth showing, or else the best line of an error or a diff. */
  function linesToShow({ steps: all = [] }: Message): StepLine[] {
    const linesOf = (lines: typeof linesOfCall) =>
      all.flatMap((step, number) =>
        steps.length === 0 || steps.some((clause) => clause.accepts(step)) ? lines(step, number) : [],
      );
    const weighed = (lines: StepLine[]) =>
      lines.map((line) => ({ line, worth: worthOf(line) })).filter(({ worth }) => worth > 0);
    const calls = onlyWork ? [] : weighed(linesOf(linesOfCall));
    const work = linesOf(linesOfWork).filter((line) => !onlyWork || line.work === onlyWork);
    const [best] = weighed(likely(work)).sort((a, b) => b.worth - a.worth);
    if (best && calls.every(({ worth }) => worth < best.worth)) return [best.line];
    return onlyWork ? work.slice(0, 1) : calls.map(({ line }) => line);
  }

  return {
    highlightsIn: (title: string) => merged(find(title).map(({ start, end }) => [start, end])),
    ofMessage(message: Message, choice: Choice, workedAfter: (step: number) => string[]): FoundPassage {
      const { id, role, at, undone, text } = message;
      const lines = linesToShow(message);
      const shown = [...new Set(lines.map((line) => line.text))].join(' · ') || text;
      const workedNext = lines[0]?.work === 'error' ? workedAfter(lines[0].step) : [];
      return {
        messageId: id,
        role,
        at,
        ...(undone && { undone }),
        ...(workedNext.length > 0 && { workedNext }),
        ...passage(text, shown, role, choice),
      };
    },
    ofNote({ id, updatedAt, text }: Note, choice?: Choice): FoundPassage {
      return {
        messageId: id,
        role: 'note',
        at: updatedAt,
        ...passage(text, readableNote(text), 'note', choice ?? {}),
      };
    },
  };
}
