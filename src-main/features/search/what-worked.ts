import type { ToolStep } from '#shared/model.ts';
import { clip } from '#shared/text.ts';
import { leadingCommands, onlyLooks } from '../../agents/reading/commands.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { WITHHELD } from '../quoting/shown.ts';

type Step = Pick<ToolStep, 'kind' | 'detail' | 'outcome'>;

/** Further on, the agent has most likely turned to something else. */
const MOST_STEPS_AHEAD = 40;
const MOST_SHOWN = 4;
const SHOWN_CHARACTERS = 200;

/**
 * What was done after a failed command and worked: the edits and commands up to where the same command passed, or
 * else up to the first command that did more than look.
 */
export function whatWorkedAfter(db: ReadDb, place: { chat: number; id: string; step: number }): string[] {
  const [failed, ...later] = db.all<Step>(
    `SELECT kind, detail, outcome FROM entries JOIN messages ON messages.key = entries.message JOIN steps USING (message)
    WHERE chat = :chat
      AND position >= (SELECT position FROM entries JOIN messages ON key = message WHERE +chat = :chat AND id = :id)
      AND iif(id = :id, number >= :step, NOT undone AND id NOT IN (${WITHHELD})) AND kind IN ('command', 'edit')
    ORDER BY position, number LIMIT ${MOST_STEPS_AHEAD}`,
    place,
  );
  if (!failed) return [];
  const isRetry = ({ kind, detail }: Step) => kind === 'command' && gistOf(detail) === gistOf(failed.detail);
  const worked = later.filter(
    (step) => step.outcome === 'ok' && (step.kind === 'edit' || isRetry(step) || !onlyLooks(step.detail)),
  );
  const retry = worked.findIndex(isRetry);
  const end = retry === -1 ? worked.findIndex(({ kind }) => kind === 'command') : retry;
  const lines = worked
    .slice(0, end + 1)
    .map(
      ({ kind, detail }) =>
        `${kind === 'edit' ? 'edited' : '$'} ${clip(detail.replace(/\s+/g, ' '), SHOWN_CHARACTERS)}`,
    );
  return [...new Set(lines)].slice(-MOST_SHOWN);
}

/** "npm run test", whatever folder it was run in and whatever options it had. */
function gistOf(line: string): string {
  const commands = leadingCommands(line);
  const main = commands.findLast((command) => !onlyLooks(command)) ?? commands.at(-1) ?? '';
  const words = main.split(/\s+/).filter((word) => !/^-|[<>]/.test(word));
  return words.slice(0, 3).join(' ');
}
