import { useRef } from 'react';
import type { ChatFilter } from '#shared/api/chats.ts';
import type { ChatSummary } from '#shared/model.ts';
import { call } from '../client/client.ts';
import { useOperation } from '../client/operations.ts';
import { toastError } from '../ui/toast.ts';
import { useSelection } from '../ui/use-selection.ts';

const MOST_SELECTED = 100_000;

/** The chats that are picked out of a list. Most of them may never have been fetched. */
export function useChatSelection(filter: ChatFilter, fetched: ChatSummary[]) {
  const { items, replace, toggle, clear } = useSelection<string>();
  /** The range that Shift is drawing: where it began, and what was selected before. */
  const range = useRef<{ anchor: number; before: string[] }>(undefined);

  function endRange() {
    range.current = undefined;
  }

  function drawRange(from: number, to: number) {
    const drawn = { anchor: from, before: [...items], ...range.current };
    range.current = drawn;
    const limit = Math.min(Math.abs(to - drawn.anchor) + 1, MOST_SELECTED);
    call('chats.ids', { filter, offset: Math.min(drawn.anchor, to), limit }).then(
      (ids) => range.current === drawn && replace([...drawn.before, ...ids]),
      toastError,
    );
  }

  const pinnedIds = useOperation(
    'chats.ids',
    { filter: { shelf: 'pinned' }, limit: MOST_SELECTED },
    { enabled: items.size > 0 },
  ).data;
  const pinned = new Set([
    ...(pinnedIds ?? []),
    ...fetched.filter((chat) => chat.pinned).map(({ id }) => id),
  ]);

  return {
    items,
    isAllPinned: items.size > 0 && items.isSubsetOf(pinned),
    toggle,
    drawRange,
    endRange,
    selectAll() {
      endRange();
      call('chats.ids', { filter, limit: MOST_SELECTED }).then(replace, toastError);
    },
    clear() {
      endRange();
      clear();
    },
  };
}
