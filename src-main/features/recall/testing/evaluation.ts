import fs from 'node:fs';
import path from 'node:path';
import { DAY_MS } from '#shared/days.ts';
import { addChat } from '#testing/database.ts';
import type { WriteDb } from '../../../platform/database/database.ts';
import { recollect } from '../choosing/recollect.ts';
import { Vantage } from '../vantage.ts';

function rows(name: string) {
  const lines = fs.readFileSync(path.join(import.meta.dirname, `${name}.txt`), 'utf8').split('\n');
  return lines.filter((line) => line && !line.startsWith('#')).map((line) => line.split(' | '));
}

const folderOf = (project = '') => `/home/dev/work/${project}`;

function addHistory(db: WriteDb, set: string) {
  rows(`${set}-history`).forEach(([label, project, ...texts], day) =>
    addChat(db, `${label}#${day}`, texts, {
      source: day % 3 === 0 ? 'codex' : 'claude-code',
      folder: folderOf(project),
      at: Date.UTC(2026, 0, 1) + day * DAY_MS,
    }),
  );
}

/** A prompt with a label must be given that turn. One without must be given nothing at all. */
export function evaluate(db: WriteDb, set: 'tuning' | 'held-out') {
  addHistory(db, set);
  const outcomes = rows(set).map(([label, project, prompt = '']) => {
    const { passages } = recollect(
      new Vantage(db, { cwd: folderOf(project), sessionId: 'new' }, 'all'),
      prompt,
    );
    return { label, prompt, given: passages.map(([first]) => first!.id.split('#')[0]) };
  });
  const { answerable = [], others = [] } = Object.groupBy(outcomes, ({ label }) =>
    label === '-' ? 'others' : 'answerable',
  );
  const missed = answerable.filter(({ label, given }) => !given.includes(label));
  const falselyRecalled = others.filter(({ given }) => given.length > 0);
  return {
    recalled: 1 - missed.length / answerable.length,
    falseRecalls: falselyRecalled.length / others.length,
    mistakes: [...missed, ...falselyRecalled],
  };
}
