import type { Virtualizer } from '@tanstack/react-virtual';
import { useEffectEvent, useLayoutEffect } from 'react';
import { markAt } from './marks.ts';
import type { Target } from './view.ts';

interface Jump {
  target: Target | undefined;
  /** The target's row, or -1. */
  index: number;
  /** Whether its text has come, and with it the true heights of the rows around it. */
  isLoaded: boolean;
  marked: string[];
}

const MARGIN = 48;

/** Scrolls to each new target: to its row by estimate, then, once that is drawn, to the very mark. */
export function useJump(
  virtualizer: Virtualizer<HTMLDivElement, Element>,
  { target, index, isLoaded, marked }: Jump,
) {
  const jump = useEffectEvent(() => {
    const scroller = virtualizer.scrollElement;
    if (!target || !scroller || index < 0) return;
    const view = scroller.getBoundingClientRect();
    const mark = () => markAt(scroller, marked, target)?.getBoundingClientRect();
    const isInView = (box: DOMRect) => box.top >= view.top && box.bottom <= view.bottom - MARGIN;
    function bringMarkIntoView() {
      const box = mark();
      if (scroller && box && !isInView(box))
        virtualizer.scrollToOffset(scroller.scrollTop + box.top - view.top - view.height / 3);
    }

    const shown = mark();
    if (shown && isInView(shown)) return;
    virtualizer.scrollToIndex(index, {
      align: 'start',
      onSettled: (reached) => reached && bringMarkIntoView(),
    });
  });

  useLayoutEffect(() => jump(), [target, isLoaded]);
}
