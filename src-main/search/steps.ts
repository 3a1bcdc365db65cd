import type { SearchFilters } from '#shared/api/search.ts';
import type { ToolStep } from '#shared/model.ts';
import type { ReadDb } from '../workspace/database.ts';
import { clauseOf } from './clauses.ts';
import type { FoundClause } from './clauses.ts';
import { quote, readPostings } from './postings.ts';
import { phraseOf } from './query.ts';
import { keyOf } from './row-id.ts';

/** A filter on tool work: the runs of tools that pass it, and which of their steps do. */
export interface StepClause extends FoundClause {
  accepts(step: ToolStep): boolean;
}

export function stepClauses(db: ReadDb, { file, edited, ran }: SearchFilters): StepClause[] {
  return [
    ...(edited ? [fileClause(db, edited, ['edit'])] : []),
    ...(file ? [fileClause(db, file, ['edit', 'read'])] : []),
    ...(ran ? [commandClause(db, ran)] : []),
  ];
}

function commandClause(db: ReadDb, command: string): StepClause {
  return { ...inColumns(db, command, ['command']), accepts: ({ kind }) => kind === 'command' };
}

/** The index cannot tell `app.ts` from `my-app.ts`, so each run that it names is checked. */
function fileClause(db: ReadDb, file: string, kinds: Array<ToolStep['kind']>): StepClause {
  const wanted = comparable(file);
  const isWanted = ({ kind, detail }: ToolStep, folder: string) =>
    kinds.includes(kind) &&
    comparable(ABSOLUTE.test(detail) ? detail : `${folder}/${detail}`).includes(wanted);
  const clause = inColumns(db, wanted.split('/').at(-2) ?? '', kinds);
  const postings = clause.postings.filter((rowId) =>
    db
      .all<{ steps: string; folder: string | null }>(
        `SELECT steps, folder FROM messages JOIN entries ON message = messages.key JOIN chats ON chats.key = chat
         WHERE messages.key = ?`,
        keyOf(rowId),
      )
      .some(({ steps, folder }) =>
        (JSON.parse(steps) as ToolStep[]).some((step) => isWanted(step, folder ?? '')),
      ),
  );
  return { ...clause, postings, accepts: ({ kind }) => kinds.includes(kind) };
}

const ABSOLUTE = /^(?:[a-z]:)?[\\/]/i;

/** Between slashes, so that one path is inside another only by whole names. */
function comparable(path: string): string {
  return `/${path}/`
    .normalize()
    .toLowerCase()
    .replace(/[\\/](?:[.~]?[\\/])*/g, '/');
}

function inColumns(db: ReadDb, text: string, columns: string[]): FoundClause {
  const phrase = phraseOf(text);
  const postings = readPostings(db, `{${columns.join(' ')}}: ${quote(phrase)}`);
  return { ...clauseOf([phrase]), required: true, postings, importance: 1 };
}
