// What got a failed command to work when the same error was met before.
import type { Recollection } from '#shared/api/recall.ts';
import { clip } from '#shared/text.ts';
import { onlyLooks } from '../../agents/reading/commands.ts';
import { errorLines } from '../../agents/reading/error-lines.ts';
import { chatSummary } from '../../archive/chats/rows.ts';
import { withProjects } from '../../archive/projects/join.ts';
import { timeInFolder } from '../../archive/projects/places.ts';
import { keyOf, workOf } from '../../archive/words/row-id.ts';
import { where } from '../../platform/database/conditions.ts';
import { AMONG } from '../../platform/database/database.ts';
import { framed, inert } from '../../text/quoting/frame.ts';
import { wordsOf } from '../../text/words/terms.ts';
import { headingOf } from '../quoting/origin.ts';
import { quote, readNewestPostings } from '../search/postings.ts';
import { fixAfter } from '../search/what-worked.ts';
import { alreadyHeld } from './records.ts';
import type { Vantage } from './vantage.ts';

const ADVICE =
  'This error was met before. Check that the cause is the same. The afterword `read` tool opens an id.';
const NONE: Recollection = { context: '', passages: [] };
const MOST = { linesLookedUp: 4, wordsLookedUp: 12, meetings: 30 };
/** A shorter line, such as "Tests failed", fits any cause. */
const FEWEST_WORDS = 3;
/** The share of their words that two errors have in common when they are the same. */
const LEAST_LIKENESS = 0.8;
/** A longer one is mostly the noise of a test run, which is alike whatever failed. */
const LONGEST_ERROR = 2_000;
const SHOWN_CHARACTERS = 200;

interface Meeting {
  chat: number;
  id: string;
  step: number;
  at: number;
  command: string;
  error: string;
}

export function knownFix(
  vantage: Vantage,
  { command, output, unrecorded }: { command: string; output: string; unrecorded: readonly string[] },
): Recollection {
  const { db, asker, withheld } = vantage;
  if (onlyLooks(command) || !db.value('SELECT 1 FROM kept_work WHERE error NOT NULL')) return NONE;
  const error = errorLines(command, output);
  if (error.length > LONGEST_ERROR) return NONE;
  const words = wordsIn(error);
  for (const meeting of meetingsWith(vantage, error)) {
    const { id, chat, at } = meeting;
    const alike = likeness(words, wordsIn(meeting.error));
    if (withheld.has(id) || alike < LEAST_LIKENESS) continue;
    const fix = fixAfter(db, { chat, id, step: meeting.step }, meeting.error);
    if (!fix) continue;
    const summary = chatSummary(db, chat);
    // An edit mends one file, and says little about a like error in another, or in another project.
    const isHere = () => vantage.standingOf({ ...summary, at: timeInFolder(db, summary) }) === 'here';
    if (fix.onlyEdits && (alike < 1 || !isHere())) continue;
    // An older fix is no better than the latest, if that has not helped or no longer holds.
    if (vantage.outdated.has(id) || unrecorded.includes(id) || alreadyHeld(db, asker, [id]).length > 0)
      return NONE;
    const passage = [
      headingOf(db, summary, { id, at: new Date(at).toISOString() }),
      `Failed: $ ${inert(clip(meeting.command.replace(/\s+/g, ' '), SHOWN_CHARACTERS))}`,
      `Worked next: ${inert(fix.lines.join(' · '))}`,
    ];
    return { context: framed(ADVICE, passage), passages: [[{ id, start: 0, end: SHOWN_CHARACTERS }]] };
  }
  return NONE;
}

/** Failed steps that share a line with this error, newest first. */
function meetingsWith(vantage: Vantage, error: string): Meeting[] {
  const { db } = vantage;
  const phrases = error
    .split('\n')
    .flatMap((line) => line.split(/\S*[\d/\\]\S*/)) // Numbers and paths differ from one time to the next.
    .map((part) => wordsOf(part).slice(0, MOST.wordsLookedUp))
    .filter(({ length }) => length >= FEWEST_WORDS)
    .slice(0, MOST.linesLookedUp);
  const keys = phrases
    .flatMap((phrase) => readNewestPostings(db, `kept: ${quote(phrase)}`, MOST.meetings))
    .filter((rowId) => workOf(rowId) === 'error')
    .map(keyOf);
  if (keys.length === 0) return [];
  const [visible, ...values] = where(vantage.within('chats'));
  return db.all<Meeting>(
    `SELECT chat, id, number AS step, at, detail AS command, error
     FROM kept_work JOIN steps USING (message, number) JOIN entries USING (message) JOIN messages ON key = message
     WHERE message ${AMONG} AND error NOT NULL AND NOT undone
       AND +chat IN (SELECT key FROM ${withProjects('chats')} ${visible})
     ORDER BY at DESC, number DESC`,
    JSON.stringify(keys),
    ...values,
  );
}

function wordsIn(error: string): Set<string> {
  return new Set(wordsOf(error.toLowerCase()).filter((word) => !/\d/.test(word)));
}

function likeness(a: Set<string>, b: Set<string>): number {
  return a.intersection(b).size / a.union(b).size;
}
