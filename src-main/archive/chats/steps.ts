import type { Commit, Outcome, PullRequest, ToolStep } from '#shared/model.ts';
import type { WriteDb } from '../../platform/database/database.ts';

type StepRow = [
  kind: ToolStep['kind'],
  detail: string,
  outcome: Outcome | null,
  commits: Commit[] | null,
  pullRequests: PullRequest[] | null,
  error: string | null,
  diff: string | null,
  agent: string | null,
  keptAt: number,
];

/** Selects the steps of the message in the row at hand, for `parseSteps`. */
export const STEPS = `(SELECT nullif(json_group_array(
    json_array(kind, detail, outcome, json(commits), json(pull_requests), error, diff, agent, kept_at)), '[]')
  FROM (SELECT * FROM steps LEFT JOIN kept_work USING (message, number)
    WHERE steps.message = messages.key ORDER BY number)) AS steps`;

export function parseSteps(column: string | null): ToolStep[] | undefined {
  return column === null ? undefined : (JSON.parse(column) as StepRow[]).map(stepOf);
}

function stepOf([kind, detail, outcome, commits, pullRequests, error, diff, agent, at]: StepRow): ToolStep {
  const step: ToolStep = { kind, detail };
  if (outcome) step.outcome = outcome;
  if (commits) step.commits = commits;
  if (pullRequests) step.pullRequests = pullRequests;
  if (error) step.error = error;
  if (diff) step.diff = diff;
  if (agent) step.kept = { agent, at };
  return step;
}

export function addSteps(db: WriteDb, message: number, steps: readonly ToolStep[] = []): void {
  const json = (list?: object[]) => (list ? JSON.stringify(list) : null);
  for (const [number, step] of steps.entries()) {
    const { kind, detail, outcome = null, error = null, diff = null, kept } = step;
    const facts = [outcome, json(step.commits), json(step.pullRequests)];
    db.run('INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)', message, number, kind, detail, ...facts);
    if (!kept) continue;
    const work = [(error ?? diff ?? '').length, error, diff];
    db.run(
      'INSERT INTO kept_work VALUES (?, ?, ?, ?, ?, ?, ?)',
      message,
      number,
      kept.agent,
      kept.at,
      ...work,
    );
  }
}

export function removeSteps(db: WriteDb, message: number): void {
  for (const table of ['steps', 'kept_work']) db.run(`DELETE FROM ${table} WHERE message = ?`, message);
}
