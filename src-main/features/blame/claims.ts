import type { FileChange } from '#shared/api/work.ts';
import { LIMITS } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { SHORT_HASH } from '../../text/words/terms.ts';
import { linesOfFile } from './file-lines.ts';
import type { Origin } from './git.ts';
import { isTelling, LineFinder } from './line-matching.ts';
import type { Making, PastStep, PastWork } from './past-work.ts';

/** That a step is behind some lines, which count from 0. */
export interface Claim {
  step: PastStep;
  evidence: FileChange['evidence'];
  lines: number[];
}

/** Each line that is looked for in other files costs a search. */
const MOST_SOUGHT = 30;
const MOST_EDITS_TRIED = 200;
/** A chat ends with its last message, and a commit may follow that by a moment. */
const SLACK_MS = 5 * 60_000;

/** A diff that was cut short cannot show that a line is not its own. */
export function isWhole(diff: string | undefined): boolean {
  return diff !== undefined && diff.length < LIMITS.diffCharacters - 1;
}

/** Lines that a chat wrote into another file, which no longer has them. What is still there was only copied, or is common. */
export function movedHere(work: PastWork, lines: string[], finder: LineFinder, open: number[]): Claim[] {
  const claims: Claim[] = [];
  const [tried, found] = [new Set<string>(), new Set<number>()];
  const sought = open.values().filter((line) => !found.has(line) && isTelling(lines[line] ?? ''));
  for (const line of sought.take(MOST_SOUGHT)) {
    for (const step of work.editsWith(lines[line] ?? '')) {
      const name = `${step.key} ${step.number}`;
      if (tried.has(name) || tried.size >= MOST_EDITS_TRIED) continue;
      tried.add(name);
      const added = finder.addedBy(work.diffOf(step) ?? '');
      const telling = added.map((each) => lines[each] ?? '').filter(isTelling);
      const source = telling.length > 0 && finderIn(work.pathOf(step));
      if (!source || telling.every((text) => source.has(text))) continue;
      claims.push({ step, evidence: 'content', lines: added });
      for (const each of added) found.add(each);
    }
  }
  return claims;
}

function finderIn(file: string): LineFinder | undefined {
  try {
    return new LineFinder(linesOfFile(file) ?? []);
  } catch {
    return undefined;
  }
}

/** For lines that no diff accounts for. `blind` are the file's edits of which no whole diff was kept. */
export function byOrigin(db: ReadDb, work: PastWork, blind: PastStep[], origin: Origin): Claim[] {
  const { commit, after, lines } = origin;
  const claim = (evidence: Claim['evidence']) => (step: PastStep) => ({ step, evidence, lines });
  const makers = commit ? makersOf(work, commit) : [];
  const committed = makers.flatMap((maker) => {
    const earlier = blind.filter((edit) => edit.chatKey === maker.chatKey && comesBefore(edit, maker));
    const since = earlier.filter(({ at }) => at > after);
    return since.length > 0 ? since : earlier.slice(0, 1);
  });
  if (committed.length > 0) return committed.map(claim('commit'));

  // An edit that its own chat went on to commit is in that commit, and so in no other.
  const inTime = blind.filter(
    (edit) => edit.at > after && edit.at <= (commit?.at ?? Infinity) && !wasCommitted(db, edit),
  );
  // A chat whose diffs were kept has shown that it only committed someone else's lines.
  return [
    ...makers.filter((maker) => !keepsDiffs(db, maker)).map(claim('commit')),
    ...inTime.map(claim('path')),
  ];
}

/** A rebase gives a commit another hash, but leaves its subject and time. A squash names its pull request. */
function makersOf(work: PastWork, { hash, subject, at }: NonNullable<Origin['commit']>): Making[] {
  const byHash = work
    .making(hash.slice(0, SHORT_HASH))
    .filter(({ commits }) => commits.some((each) => hash.startsWith(each.hash)));
  if (byHash.length > 0) return byHash;
  const squashed = Number(/\(#(\d+)\)$/.exec(subject)?.[1]);
  const isIt = ({ commits, pullRequests, chat, ...step }: Making) =>
    squashed
      ? pullRequests.some(({ number }) => number === squashed)
      : commits.some((each) => each.subject === subject) &&
        at >= step.at - SLACK_MS &&
        at <= Date.parse(chat.updatedAt) + SLACK_MS;
  return work
    .making(squashed ? `PR ${squashed}` : subject)
    .filter((step) => isIt(step) && work.isNearby(step));
}

function comesBefore(a: PastStep, b: PastStep): boolean {
  return a.position < b.position || (a.position === b.position && a.number < b.number);
}

function wasCommitted(db: ReadDb, { chatKey, position, number }: PastStep): boolean {
  const sql = `SELECT 1 FROM entries JOIN steps USING (message)
    WHERE chat = ? AND position >= ? AND (position, number) > (?, ?) AND commits NOT NULL`;
  return db.value(sql, chatKey, position, position, number) !== undefined;
}

function keepsDiffs(db: ReadDb, { chatKey }: PastStep): boolean {
  return (
    db.value(
      'SELECT 1 FROM entries JOIN kept_work USING (message) WHERE chat = ? AND diff NOT NULL',
      chatKey,
    ) !== undefined
  );
}
