import type { ToolStep } from '#shared/model.ts';
import { leadingCommands } from '../../../agents/reading/commands.ts';
import type { Condition } from '../../../platform/database/conditions.ts';
import { stemsOf, typedPhrase } from '../../search/clauses.ts';
import { createMatcher } from '../../search/matcher.ts';
import { phraseOf } from '../../search/query.ts';
import type { Vantage } from '../vantage.ts';
import type { JudgedPassage } from './candidates.ts';
// A wrong memory costs more than none, so nothing is given without a look at what came after it.
import { termsAt } from './excerpts.ts';
import type { Finder, Line } from './excerpts.ts';
import type { History } from './history.ts';
import { findLeads } from './leads.ts';
import { editsIn, newestFirst, passageOf, statementsOf, termsIn } from './passages.ts';
import type { Passage } from './passages.ts';
import { termsOf, total } from './subject.ts';
import type { Subject, Term } from './subject.ts';
import { sentencesOf, wordsIn } from './words.ts';
import type { Word } from './words.ts';

/** Of one of a passage's threads, what a later turn must have. The user's own correction is terser than what it corrects. */
const SHARE = { usual: 1 / 2, correction: 1 / 3 };
/** A file or a name that most chats have ties nothing together. */
const LEAST_IMPORTANCE = 0.5;
const MOST_TERMS = 16;
const MOST_REPLACEMENTS = 2;
const REMOVAL = /^(?:git\s+)?(?:rm|mv|del|unlink|Remove-Item)\s/i;

/** What can tie a later turn to a passage: the words that found it, the names that its answer adds, and its files. */
type Threads = Record<'asked' | 'named' | 'files', Term[]>;

/** The turn or note that most likely says what holds now, if that is not the passage itself. */
export function latestWord(
  vantage: Vantage,
  history: History,
  subject: Subject,
  passage: JudgedPassage,
  isWanted: (later: Passage) => boolean,
): Passage | undefined {
  const after = (earlier: Passage, asked: Term[]) =>
    laterWords(vantage, history, earlier, threadsOf(history, earlier, asked)).find(({ later }) =>
      isWanted(later),
    );
  // Only what has been stated can be stated again.
  let latest = after(passage, passage.isStated ? subject.words : [])?.later;
  // What replaced it may have been removed in its turn. Any looser tie would lead away from the subject.
  for (let left = MOST_REPLACEMENTS; latest && left > 0; left--) {
    const next = after(latest, []);
    if (next?.tie !== 'removes') break;
    latest = next.later;
  }
  return latest;
}

/** Those of the same project that may have changed what a passage says, the most decisive first. */
function laterWords(vantage: Vantage, history: History, passage: Passage, threads: Threads) {
  const terms = Object.values(threads).flat();
  if (terms.length === 0) return [];
  const find = createMatcher(terms);
  const { chat, turn } = passage.lead;
  const isHere = !turn || history.isHere(turn.chat);
  const project: Condition[] = isHere
    ? vantage.places('chats', { onlyHere: true })
    : [['folder IS ?', chat?.folder]];
  const filters = { after: Date.parse(passage.endedAt) + 1 };
  return findLeads(vantage, terms, { query: '', filters }, project)
    .filter(({ note }) => isHere || !note)
    .filter(({ has }) =>
      Object.values(threads).some((thread) =>
        hasEnough(thread, new Set(thread.filter(has)), SHARE.correction),
      ),
    )
    .map((lead) => passageOf(vantage.db, lead, find))
    .map((later) => ({ later, tie: tieOf(passage, later, threads, find) }))
    .filter(({ tie }) => tie !== undefined)
    .sort(
      (a, b) => Number(b.tie === 'removes') - Number(a.tie === 'removes') || newestFirst(a.later, b.later),
    );
}

/** Work goes on in the same files and among the same names all the time, so neither says much without the other. */
function tieOf(
  earlier: Passage,
  later: Passage,
  { asked, named, files }: Threads,
  find: Finder,
): 'removes' | 'takes-up' | undefined {
  const removed = termsAmong(removalsIn(later), find);
  if (hasEnough(files, removed) || named.some((name) => removed.has(name))) return 'removes';

  const byUser = (lines: Line[]) => termsIn(lines.filter(({ role }) => role !== 'assistant'));
  const statements = statementsOf(later);
  const said = termsIn(statements);
  const restates = (terms: Set<Term>, share: number) =>
    asked.filter((term) => terms.has(term)).length > 1 && hasEnough(asked, terms, share);
  const isRestated = restates(said, SHARE.usual) || restates(byUser(statements), SHARE.correction);
  const isRaised = hasEnough(named, byUser(later.lines));
  const isReworked = hasEnough(files, termsAmong(editsIn(later.messages), find));
  const isNamed = hasEnough(named, said) && (isRaised || isReworked);
  return isRestated || isNamed || (isReworked && amends(later, earlier)) ? 'takes-up' : undefined;
}

/** Kept diffs tell whether the same lines were changed. Without them, a chat that goes back to just those files does. */
function amends(later: Passage, earlier: Passage): boolean {
  const [added, removed] = [changedLines(earlier, '+'), new Set(changedLines(later, '-'))];
  if (added.length > 0 && removed.size > 0)
    return added.filter((line) => removed.has(line)).length >= SHARE.correction * added.length;
  const files = editsIn(earlier.messages);
  return (
    later.lead.turn?.chat === earlier.lead.turn?.chat &&
    editsIn(later.messages).every((file) => files.includes(file))
  );
}

function changedLines({ messages }: Passage, sign: '+' | '-'): string[] {
  const lines = messages.flatMap(({ steps = [] }) => steps.flatMap(({ diff }) => diff?.split('\n') ?? []));
  return lines.flatMap((line) => (line.startsWith(sign) && line.slice(1).trim()) || []);
}

function threadsOf(history: History, passage: Passage, asked: Term[]): Threads {
  const known = new Set(asked.map((term) => stemsOf(typedPhrase(term))));
  const names = statementsOf(passage)
    .flatMap(({ text }) => sentencesOf(text).flatMap(wordsIn))
    .filter(({ isName, phrase }) => isName && !known.has(stemsOf(phrase)));
  const paths = editsIn(passage.messages).map((file) => ({ phrase: phraseOf(file), isName: true }));
  const thread = (words: Word[]) => [...termsOf(history, words.slice(0, MOST_TERMS)).values()];
  return { asked, named: thread(names), files: thread(paths) };
}

function hasEnough(thread: readonly Term[], found: ReadonlySet<Term>, share = SHARE.usual): boolean {
  return total(thread.filter((term) => found.has(term))) >= Math.max(LEAST_IMPORTANCE, share * total(thread));
}

function removalsIn({ messages }: Passage): string[] {
  const wasRun = ({ kind, outcome = 'ok' }: ToolStep) => kind === 'command' && outcome === 'ok';
  const commands = messages.flatMap(({ steps = [] }) => steps.filter(wasRun));
  return commands.flatMap(({ detail }) =>
    leadingCommands(detail.replace(/['"]/g, '')).filter((command) => REMOVAL.test(command)),
  );
}

function termsAmong(texts: readonly string[], find: Finder): Set<Term> {
  return new Set(texts.flatMap((text) => termsAt(find(text))));
}
