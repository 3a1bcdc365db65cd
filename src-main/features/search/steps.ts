import type { SearchFilters } from '#shared/api/search.ts';
import type { ToolStep } from '#shared/model.ts';
import { parseSteps, STEPS } from '../../archive/chats/rows.ts';
import { keyOf } from '../../archive/words/row-id.ts';
import type { SearchableDb } from '../../archive/words/word-index.ts';
import { clauseOf } from './clauses.ts';
import type { FoundClause } from './clauses.ts';
import { quote, readPostings } from './postings.ts';
import { phraseOf } from './query.ts';

/** A filter on tool work: the runs of tools that pass it, and which of their steps do. */
export interface StepClause extends FoundClause {
  accepts(step: ToolStep): boolean;
}

export function stepClauses(db: SearchableDb, { file, edited, ran }: SearchFilters): StepClause[] {
  return [
    ...(edited ? [fileClause(db, edited, ['edit'])] : []),
    ...(file ? [fileClause(db, file, ['edit', 'read'])] : []),
    ...(ran ? [commandClause(db, ran)] : []),
  ];
}

function commandClause(db: SearchableDb, command: string): StepClause {
  return { ...inColumns(db, command, ['command']), accepts: ({ kind }) => kind === 'command' };
}

function fileClause(db: SearchableDb, file: string, kinds: Array<ToolStep['kind']>): StepClause {
  const wanted = comparable(file);
  const accepts = ({ kind }: ToolStep) => kinds.includes(kind);
  const clause = { ...inColumns(db, wanted.split('/').at(-2) ?? '', kinds), accepts };
  // One word may be any part of a path. For more, the index cannot tell `app.ts` from `my-app.ts`.
  if (phraseOf(file).length < 2) return clause;
  const touches = (rowId: number) =>
    runsOf(db, keyOf(rowId)).some(({ steps, folder }) =>
      steps.some((step) => accepts(step) && pathOf(step, folder).includes(wanted)),
    );
  return { ...clause, postings: clause.postings.filter(touches) };
}

/** A run of tools, once for each chat that holds it. */
function runsOf(db: SearchableDb, key: number): Array<{ steps: ToolStep[]; folder: string }> {
  const rows = db.all<{ steps: string; folder: string | null }>(
    `SELECT ${STEPS}, folder FROM messages JOIN entries ON message = messages.key JOIN chats ON chats.key = chat
     WHERE messages.key = ?`,
    key,
  );
  return rows.map(({ steps, folder }) => ({ steps: parseSteps(steps) ?? [], folder: folder ?? '' }));
}

function pathOf({ detail }: ToolStep, folder: string): string {
  return comparable(ABSOLUTE.test(detail) ? detail : `${folder}/${detail}`);
}

const ABSOLUTE = /^(?:[a-z]:)?[\\/]/i;

/** Between slashes, so that one path is inside another only by whole names. */
function comparable(path: string): string {
  return `/${path}/`
    .normalize()
    .toLowerCase()
    .replace(/[\\/](?:[.~]?[\\/])*/g, '/');
}

function inColumns(db: SearchableDb, text: string, columns: string[]): FoundClause {
  const phrase = phraseOf(text);
  const postings = readPostings(db, `{${columns.join(' ')}}: ${quote(phrase)}`);
  return { ...clauseOf([phrase]), required: true, postings, importance: 1 };
}
