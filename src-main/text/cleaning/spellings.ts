import type { InContext } from '#shared/api/erasure.ts';
import { foldCase } from './fingerprints.ts';
import type { Span } from './fingerprints.ts';

// The user selects what the page shows, which may differ from what is stored by letter case and by Markdown.

/** What the page does not show: marks of emphasis and code, an escape, or either end of a link. */
const INLINE_MARK = /[*_~`\\[]|\]\([^()\s]{0,2000}\)/y;
const MAY_BEGIN_MARK = '*_~`\\[]';
/** Space, with the marks that begin a line or divide a table. */
const LINE_MARK = /[\s>#|]|[-+] |\d{1,3}[.)] /y;
const MOST_MARKS_IN_A_ROW = 40;

/** An accent may be part of its letter or follow it, as in the names of files on macOS. */
export function accentForms(text: string): string[] {
  return [...new Set([text, text.normalize('NFC'), text.normalize('NFD')])];
}

/** Gives a function that finds a text in any letter case, with any line endings, and across Markdown. */
export function finderOf(text: string): (content: string) => Span[] {
  const finders = accentForms(text).map(finderOfForm);
  return (content) => finders.flatMap((find) => find(content));
}

function finderOfForm(text: string): (content: string) => Span[] {
  const wanted = foldCase(text).replace(/\s+/g, ' ');
  return (content) => {
    const folded = foldCase(content);
    const spans: Span[] = [];
    for (let start = folded.indexOf(wanted.charAt(0)); start >= 0;) {
      const end = endOfMatch(folded, start, wanted);
      if (end) spans.push([start, end]);
      start = folded.indexOf(wanted.charAt(0), end ?? start + 1);
    }
    return spans;
  };
}

function endOfMatch(content: string, start: number, wanted: string): number | undefined {
  let at = start + 1;
  for (let index = 1, passed = 0; index < wanted.length;) {
    const character = content.charAt(at);
    if (character === wanted[index] || (wanted[index] === ' ' && /\s/.test(character))) {
      [at, index, passed] = [at + 1, index + 1, 0];
      continue;
    }
    if (!MAY_BEGIN_MARK.includes(character) && wanted[index - 1] !== ' ') return undefined;
    const next =
      past(INLINE_MARK, content, at) ?? (wanted[index - 1] === ' ' && past(LINE_MARK, content, at));
    if (!next || ++passed > MOST_MARKS_IN_A_ROW) return undefined;
    at = next;
  }
  return at;
}

function past(mark: RegExp, content: string, at: number): number | undefined {
  mark.lastIndex = at;
  return mark.test(content) ? mark.lastIndex : undefined;
}

const CONTEXT_CHARACTERS = 70;

export function around(content: string, [start, end]: Span): InContext {
  const from = Math.max(0, start - CONTEXT_CHARACTERS);
  const to = end + CONTEXT_CHARACTERS;
  return {
    before: `${from > 0 ? '…' : ''}${content.slice(from, start)}`.toWellFormed(),
    text: content.slice(start, end),
    after: `${content.slice(end, to)}${to < content.length ? '…' : ''}`.toWellFormed(),
  };
}
