// Cuts the messages of a passage down to the lines that are quoted.
import type { Excerpt } from '#shared/api/recall.ts';
import type { Role } from '#shared/model.ts';
import { lineOf } from '../../../text/quoting/lines.ts';
import type { Occurrence } from '../../search/matcher.ts';
import { snippetOf } from '../../search/snippets.ts';
import { total } from './subject.ts';
import type { Term } from './subject.ts';

export interface Line extends Excerpt {
  role: Role | 'note';
  text: string;
  terms: Term[];
}

export type Finder = (text: string) => Occurrence<Term>[];
type Source = Pick<Line, 'id' | 'text' | 'role'>;

/** A source as one line, before it is cut. */
interface Whole extends Source {
  occurrences: Occurrence<Term>[];
}

const CHARACTERS = {
  /** Two of these fit in a hook's answer. */
  passage: 680,
  /** For a prompt that has no more terms than its reply. */
  least: 140,
  /** A longer prompt is a plan, a log or an article, of which only the opening speaks for the user. */
  typed: 1_500,
};
const MOST_TERMS = 2 / 3;

/** A turn ends with its point and a message opens with it, which is worth losing some of the terms for. */
export function hasMostOf(some: readonly Term[], all: readonly Term[]): boolean {
  return total(some) >= MOST_TERMS * total(all);
}

export function termsAt(occurrences: readonly Occurrence<Term>[]): Term[] {
  return [...new Set(occurrences.map(({ of }) => of))];
}

export function excerpts(sources: readonly Source[], find: Finder): Line[] {
  const wholes = sources.map(({ id, role, text: written }): Whole => {
    const text = lineOf({ role, text: written });
    const isPasted = role === 'user' && text.length > CHARACTERS.typed;
    return { id, role, text, occurrences: find(isPasted ? text.slice(0, CHARACTERS.passage / 2) : text) };
  });
  const lengths = sharesOfRoom(wholes);
  return wholes.map((whole) => {
    const length = lengths.get(whole) ?? 0;
    const [opening, richest] = [cutAround(whole, [], length), cutAround(whole, whole.occurrences, length)];
    return hasMostOf(opening.terms, richest.terms) ? opening : richest;
  });
}

/** Each gets an equal share, and leaves what it does not need to the others. */
function sharesOfRoom(wholes: readonly Whole[]): Map<Whole, number> {
  const termCount = ({ occurrences }: Whole) => termsAt(occurrences).length;
  const ofAnswers = Math.max(0, ...wholes.filter(({ role }) => role !== 'user').map(termCount));
  const addsNothing = (whole: Whole) => whole.role === 'user' && termCount(whole) <= ofAnswers;
  const wanted = (whole: Whole) =>
    Math.min(whole.text.length, addsNothing(whole) ? CHARACTERS.least : Infinity);
  const shares = new Map<Whole, number>();
  let room = CHARACTERS.passage;
  for (const whole of wholes.toSorted((a, b) => wanted(a) - wanted(b))) {
    const share = Math.min(wanted(whole), Math.floor(room / (wholes.length - shares.size)));
    shares.set(whole, share);
    room -= share;
  }
  return shares;
}

function cutAround({ id, role, text, occurrences }: Whole, wanted: Occurrence<Term>[], length: number): Line {
  const { snippet } = snippetOf(text, wanted, length);
  const bare = snippet.replace(/^…|…$/g, '');
  const start = Math.max(0, text.indexOf(bare));
  const end = start + bare.length;
  const terms = termsAt(occurrences.filter((each) => each.start >= start && each.end <= end));
  return { id, role, start, end, text: snippet, terms };
}
