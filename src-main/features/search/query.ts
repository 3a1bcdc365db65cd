import type { SearchFilters } from '#shared/api/search.ts';
import { wordsOf } from '../../text/words/terms.ts';
import { typedFilter } from './typed-filters.ts';

/** Words that follow one another. */
export type Phrase = string[];

export interface Query {
  /** What stood between spaces: `src/app.ts` is one piece of three words. */
  pieces: Phrase[];
  quoted: Phrase[];
  excluded: Phrase[];
  /** What was typed, if it has no word. */
  signs?: string;
  filters: SearchFilters;
  /** A person typed it as a search, so its words may be completed and respelled. */
  isTyped: boolean;
  /** The last piece may still be being typed. */
  unfinished: boolean;
  /** The pieces as they were typed. */
  prose: string;
  /** All that was typed. */
  text: string;
  /** The filters that did not come from the text. */
  givenFilters: SearchFilters;
}

/** Of a longer text, its start and its end say what is wanted. What lies between is usually pasted. */
const HEAD_CHARACTERS = 4_000;
const TAIL_CHARACTERS = 2_000;
const WORDS_PER_PHRASE = 32;
const MOST_PHRASES = 16;

const TOKEN = /(?<minus>-?)(?:(?<name>[a-z]+):)?["“„](?<inQuotes>[^"“”]+)["“”]|\S+/gi;
/** `--force`, `-rf` and `-1` are things to find. */
const EXCLUSION = /^-\p{L}(?:\S{2,}|(?<![a-z])\S*)$/iu;
/** One sign of the keyboard alone is more likely the start of a quote or an exclusion. */
const SIGNS = /^(?:[^\p{C}]{2,}|[^\p{C}\p{ASCII}“”„])$/u;

/** Reads quotes, exclusions and filters. Whatever is not clearly one of those is text to find. */
export function parseQuery(typed: string, now: Date): Query {
  const text = shortened(typed);
  const query: Query = { ...plainQuery(''), isTyped: true, text };
  for (const { 0: token, index, groups: { minus, name, inQuotes } = {} } of text.matchAll(TOKEN)) {
    const filter = typedFilter(name ? `${minus}${name}:${inQuotes}` : token, now);
    if (filter) Object.assign(query.filters, filter);
    else if (inQuotes && !name && !minus && wordsOf(inQuotes).length === 0) query.prose += ` ${inQuotes}`;
    else if (inQuotes && !name) addPhrase(minus ? query.excluded : query.quoted, inQuotes);
    else if (EXCLUSION.test(token)) addPhrase(query.excluded, token);
    else {
      query.prose += ` ${token}`;
      query.unfinished = index + token.length === text.length && /[\p{L}\p{N}\p{M}*]$/u.test(token);
    }
  }
  query.pieces = piecesOf(query.prose);
  if (!hasText(query)) query.signs = SIGNS.exec(query.prose.trim())?.[0];
  const onlyExcludes = !hasText(query) && Object.keys(query.filters).length === 0;
  return onlyExcludes ? { ...query, pieces: query.excluded, excluded: [] } : query;
}

/** For text that was not written as a query, such as a prompt: nothing in it is syntax. */
export function plainQuery(text: string): Query {
  const prose = shortened(text);
  return {
    pieces: piecesOf(prose),
    quoted: [],
    excluded: [],
    filters: {},
    isTyped: false,
    unfinished: false,
    prose,
    text: prose,
    givenFilters: {},
  };
}

export function hasText({ pieces, quoted, signs }: Query): boolean {
  return pieces.length + quoted.length > 0 || signs !== undefined;
}

export function phraseOf(text: string): Phrase {
  return wordsOf(text).slice(0, WORDS_PER_PHRASE);
}

function addPhrase(phrases: Phrase[], text: string): void {
  const phrase = phraseOf(text);
  if (phrase.length > 0 && phrases.length < MOST_PHRASES) phrases.push(phrase);
}

function piecesOf(prose: string): Phrase[] {
  return prose
    .replace(/(?<=\p{L})['’]s\b/giu, '')
    .split(/[\s，。、？！]+/)
    .map(phraseOf)
    .filter((piece) => piece.length > 0);
}

function shortened(text: string): string {
  const isLong = text.length > HEAD_CHARACTERS + TAIL_CHARACTERS;
  return (isLong ? `${text.slice(0, HEAD_CHARACTERS)} ${text.slice(-TAIL_CHARACTERS)}` : text).toWellFormed();
}
