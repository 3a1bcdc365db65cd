import type { Recollection } from '#shared/api/recall.ts';
import { CONTEXT_CHARACTERS, fitting, framed, inert, SPEAKERS } from '../../../text/quoting/frame.ts';
import { headingOf } from '../../quoting/origin.ts';
import { repeatsWithheld } from '../marks.ts';
import { alreadyHeld } from '../records.ts';
import type { Vantage } from '../vantage.ts';
import { findPassages } from './candidates.ts';
import type { JudgedPassage } from './candidates.ts';
import { History } from './history.ts';
import { latestWord } from './later.ts';
import { passageOfNote, statementsOf } from './passages.ts';
import type { Passage } from './passages.ts';
import { subjectOf } from './subject.ts';

const ADVICE = 'Where passages disagree, the later date holds. The afterword `read` tool opens an id.';
const OLDER = 'This is older, and may have been changed since:';

/** What to add to a prompt, which is usually nothing. `unrecorded` are ids that the session has just been given. */
export function recollect(
  vantage: Vantage,
  prompt: string,
  unrecorded: readonly string[] = [],
): Recollection {
  const { db, asker } = vantage;
  const chosen = choose(vantage, prompt);
  // What the session has is dropped last, or asking twice would dredge up the next best.
  const held = new Set([...unrecorded, ...alreadyHeld(db, asker, chosen.map(idOf))]);
  const parts = chosen
    .filter((passage) => !held.has(idOf(passage)))
    .map((passage) => ({ passage, text: describe(vantage, passage) }));
  const shown = fitting(ADVICE, parts, CONTEXT_CHARACTERS);
  if (shown.length === 0) return { context: '', passages: [] };
  const described = shown.map(({ text }) => text);
  return {
    context: framed(ADVICE, described),
    passages: shown.map(({ passage }) => passage.lines.map(({ id, start, end }) => ({ id, start, end }))),
  };
}

type Chosen = Passage & { isOlder?: boolean };

/** The best passage, after the latest word on its subject. If there is none, another answer may have that place. */
function choose(vantage: Vantage, prompt: string): Chosen[] {
  const history = new History(vantage);
  const subject = subjectOf(history, prompt);
  const isAllowed = (passage: Passage) => !isWithheld(vantage, passage);
  const [best, ...others] = findPassages(vantage, history, subject).filter(isAllowed);
  if (!best) return [];

  const isNew = (passage: Passage) => isAllowed(passage) && substanceOf(passage) !== substanceOf(best);
  const latest = latestWord(vantage, history, subject, best, isNew);
  const isRival = (other: JudgedPassage) =>
    other.isStated && holderOf(other).id !== holderOf(best).id && isNew(other);
  const [first, second] = latest ? [latest, best] : [best, others.find(isRival)];
  return asTheyHoldNow(
    vantage,
    second ? [first, { ...second, isOlder: second.endedAt < first.endedAt }] : [first],
  );
}

/** What the user has marked as outdated gives way to what they said holds now. */
function asTheyHoldNow({ outdated }: Vantage, passages: Chosen[]): Chosen[] {
  const current = passages.flatMap((passage) => {
    const [mark] = [...passage.lines, ...passage.messages].flatMap(({ id }) => outdated.get(id) ?? []);
    return mark ? (mark.holdsNow ? [passageOfNote(mark.holdsNow)] : []) : [passage];
  });
  return [...new Map(current.map((passage) => [idOf(passage), passage])).values()];
}

function isWithheld({ db, withheld }: Vantage, passage: Passage): boolean {
  return (
    passage.lines.some(({ id }) => withheld.has(id)) ||
    tellingLines(passage).every(({ id }) => repeatsWithheld(db, id))
  );
}

/** The lines that say something, which "Noted." does not. */
function tellingLines(passage: Passage) {
  const telling = statementsOf(passage).filter(({ terms }) => terms.length > 0);
  return telling.length > 0 ? telling : passage.lines;
}

function substanceOf(passage: Passage): string {
  return tellingLines(passage)
    .map(({ text }) => text)
    .join();
}

function holderOf({ lead }: Passage) {
  return lead.chat ?? lead.note;
}

function idOf({ lines }: Passage): string {
  return lines.findLast(({ role }) => role !== 'tools')?.id ?? '';
}

function describe({ db }: Vantage, passage: Chosen): string {
  const heading = headingOf(db, holderOf(passage), { id: idOf(passage), at: passage.endedAt });
  const lines = passage.lines.map(({ role, text }) => `${SPEAKERS[role]}: ${inert(text)}`);
  return [...(passage.isOlder ? [OLDER] : []), heading, ...lines].join('\n');
}
