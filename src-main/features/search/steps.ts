import type { SearchFilters } from '#shared/api/search.ts';
import type { ToolStep } from '#shared/model.ts';
import { parseSteps, STEPS } from '../../archive/chats/steps.ts';
import { keyOf, kindOf, rowIdOf } from '../../archive/words/row-id.ts';
import type { Work } from '../../archive/words/row-id.ts';
import type { SearchableDb } from '../../archive/words/word-index.ts';
import { numbers } from '../../platform/database/database.ts';
import { SHORT_HASH } from '../../text/words/terms.ts';
import { clauseOf } from './clauses.ts';
import type { FoundClause } from './clauses.ts';
import { quote, readPostings, readPrefixPostings } from './postings.ts';
import type { Postings } from './postings.ts';
import { phraseOf } from './query.ts';

/** A filter on tool work: the runs of tools that pass it, and which of their steps do. */
export interface StepClause extends FoundClause {
  accepts(step: ToolStep): boolean;
  /** Only this part of those steps counts. */
  work?: Work;
}

export const WORK_IN = { errors: 'error', edits: 'diff' } as const;

export function stepClauses(db: SearchableDb, filters: SearchFilters): StepClause[] {
  const { file, edited, ran, commit, pullRequest } = filters;
  return [
    ...(edited ? [fileClause(db, edited, ['edit'])] : []),
    ...(file ? [fileClause(db, file, ['edit', 'read'])] : []),
    ...(ran ? [commandClause(db, ran)] : []),
    ...(commit ? [commitClause(db, commit)] : []),
    ...(pullRequest ? [pullRequestClause(db, pullRequest)] : []),
    ...(filters.in ? [workClause(db, WORK_IN[filters.in])] : []),
  ];
}

/** Git printed some of the hash, and the user may have more or less of it. */
export function commitClause(db: SearchableDb, typed: string): StepClause {
  const wanted = typed.toLowerCase();
  const start = wanted.slice(0, SHORT_HASH);
  const accepts = ({ commits = [] }: ToolStep) =>
    commits.some(({ hash }) => hash.startsWith(wanted) || wanted.startsWith(hash));
  const postings =
    start.length < SHORT_HASH ? readPrefixPostings(db, start) : inColumns(db, start, ['made']).postings;
  const clause = { ...clauseOf([[start]]), prefix: [start], required: true, importance: 1, accepts };
  return { ...clause, postings: withAcceptedSteps(db, postings, accepts) };
}

export function pullRequestClause(db: SearchableDb, wanted: number): StepClause {
  const accepts = ({ pullRequests = [] }: ToolStep) => pullRequests.some(({ number }) => number === wanted);
  const clause = inColumns(db, `PR ${wanted}`, ['made']);
  return {
    ...clause,
    phrases: [[String(wanted)]],
    accepts,
    postings: withAcceptedSteps(db, clause.postings, accepts),
  };
}

function withAcceptedSteps(db: SearchableDb, postings: Postings, accepts: StepClause['accepts']): Postings {
  return postings.filter(
    (rowId) => kindOf(rowId) === 'tools' && runsOf(db, keyOf(rowId))[0]?.steps.some(accepts),
  );
}

function workClause(db: SearchableDb, work: Work): StepClause {
  const keys = numbers(
    db,
    `SELECT DISTINCT message AS n FROM kept_work WHERE ${work} NOT NULL ORDER BY message`,
  );
  const postings = keys.map((key) => rowIdOf(key, 'tools', 0));
  return { ...clauseOf([]), required: true, importance: 1, postings, work, accepts: (step) => work in step };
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
