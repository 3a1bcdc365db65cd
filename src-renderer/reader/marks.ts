import { useLayoutEffect } from 'react';
import type { RefObject } from 'react';
import { occurrencesOf } from '#shared/occurrences.ts';
import type { Target } from './view.ts';

const MOST_MARKS_IN_A_MESSAGE = 2000;

/** Marks texts in the messages on screen. The browser paints the ranges, so React's elements stay as they are. */
export function useMarks(
  container: RefObject<HTMLElement | null>,
  texts: string[],
  target: Target | undefined,
): void {
  useLayoutEffect(() => {
    const root = container.current;
    if (!root || (texts.length === 0 && !target?.passage) || !('highlights' in CSS)) return;
    const paint = () => {
      const all = new Highlight();
      for (const text of root.querySelectorAll('[data-text]'))
        marksIn(text, texts).forEach((range) => all.add(range));
      const current = target && markAt(root, texts, target);
      CSS.highlights.set('found', all).set('current', current ? new Highlight(current) : new Highlight());
    };
    const observer = new MutationObserver(paint);
    observer.observe(root, { subtree: true, childList: true, characterData: true });
    paint();
    return () => {
      observer.disconnect();
      CSS.highlights.clear();
    };
  }, [container, texts, target]);
}

export function markAt(
  root: Element,
  texts: string[],
  { key, occurrence, passage }: Target,
): Range | undefined {
  const text = root.querySelector(`[data-key="${key}"] [data-text]`);
  if (!text || occurrence === undefined) return undefined;
  const ranges = marksIn(text, texts);
  const [stretch] = passage ? rangesIn(text, wordingOf(passage)) : [];
  if (stretch)
    return ranges.find((mark) => stretch.isPointInRange(mark.endContainer, mark.endOffset)) ?? stretch;
  // The last one stands in for those past the limit.
  return ranges[occurrence] ?? ranges.at(-1);
}

/** Its letters alone, as a snippet and the page differ in their spaces, signs and the numbers of lists. */
function wordingOf(snippet: string): RegExp {
  return new RegExp(snippet.match(/\p{L}+/gu)?.join(String.raw`\P{L}{0,200}`) ?? '(?!)', 'gu');
}

function marksIn(element: Element, texts: string[]): Range[] {
  return texts.length > 0 ? rangesIn(element, occurrencesOf(texts)) : [];
}

/** A match may run across elements, as in highlighted code. */
function rangesIn(element: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let nodeStart = 0;
  let nodeEnd = 0;
  function locate(offset: number, isEnd: boolean): [Node, number] {
    while ((isEnd ? nodeEnd < offset : nodeEnd <= offset) && walker.nextNode()) {
      nodeStart = nodeEnd;
      nodeEnd += (walker.currentNode as Text).length;
    }
    return [walker.currentNode, offset - nodeStart];
  }
  const matches = [...element.textContent.matchAll(pattern)].slice(0, MOST_MARKS_IN_A_MESSAGE);
  return matches.map(({ 0: match, index }) => {
    const range = new Range();
    range.setStart(...locate(index, false));
    range.setEnd(...locate(index + match.length, true));
    return range;
  });
}
