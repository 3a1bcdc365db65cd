import type { Virtualizer } from '@tanstack/react-virtual';
import { useEffectEvent, useLayoutEffect, useRef } from 'react';
import { markAt } from './marks.ts';
import type { Target } from './view.ts';

interface Jump {
  target: Target | undefined;
  /** The target's row, or -1. */
  index: number;
  /** Whether the text around it has come, and with it the true heights of the rows. */
  isLoaded: boolean;
  marked: string[];
}

const MARGIN = 48;

/** Scrolls to each new target: to its row by estimate, then, once that is drawn, to the very mark. */
export function useJump(
  virtualizer: Virtualizer<HTMLDivElement, Element>,
  { target, index, isLoaded, marked }: Jump,
) {
  const reached = useRef<Target>(undefined);
  const jump = useEffectEvent(() => {
    const scroller = virtualizer.scrollElement;
    if (!target || target === reached.current || !scroller || index < 0) return;
    if (isLoaded) reached.current = target;
    if (target.isEnd) return virtualizer.scrollToEnd();

    const view = scroller.getBoundingClientRect();
    const markBox = () => markAt(scroller, marked, target)?.getBoundingClientRect();
    const isInView = (box?: DOMRect) => box && box.top >= view.top && box.bottom <= view.bottom - MARGIN;
    if (isInView(markBox())) return;
    virtualizer.scrollToIndex(index, {
      align: 'start',
      onSettled(isThere) {
        const box = markBox();
        if (isThere && box && !isInView(box)) {
          virtualizer.scrollToOffset(scroller.scrollTop + box.top - view.top - view.height / 3);
        }
      },
    });
  });

  useLayoutEffect(() => jump(), [target, isLoaded]);
}
