import { useVirtualizer } from '@tanstack/react-virtual';
import { useId, useRef, useState } from 'react';
import type { KeyboardEvent, MouseEvent } from 'react';
import type { ChatFilter } from '#shared/api/chats.ts';
import type { Output } from '#shared/api/index.ts';
import type { ChatSummary } from '#shared/model.ts';
import { call, isPhone } from '../client/client.ts';
import { keysOf, useActions } from '../frame/actions.ts';
import { openChat, usePlace } from '../frame/navigation.ts';
import { SHORTCUTS } from '../frame/shortcuts.ts';
import { ActionBar } from '../ui/action-bar.tsx';
import { openMenu } from '../ui/overlays.ts';
import type { OpenMenu } from '../ui/overlays.ts';
import { toastError } from '../ui/toast.ts';
import { useSelection } from '../ui/use-selection.ts';
import { placed, rangeAround } from '../ui/virtual.ts';
import { chatMenu, organisingActions } from './chat-actions.tsx';
import { ChatRow } from './chat-row.tsx';
import styles from './chat-list.module.css';

const ROW_HEIGHT = 58;
const FETCH_STEP = 30;
const PAGE_OF_ROWS = 10;
export const FIRST_RANGE = rangeAround(null, FETCH_STEP);

interface ChatRowsProps {
  filter: ChatFilter;
  page: Output<'chats.page'>;
  onRangeChange: (range: typeof FIRST_RANGE) => void;
}

/** A list box that holds only the rows in view. */
export function ChatRows({ filter, page: { total, offset, chats }, onRangeChange }: ChatRowsProps) {
  const listId = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    paddingStart: 6,
    paddingEnd: 64,
    onChange: ({ range }) => onRangeChange(rangeAround(range, FETCH_STEP)),
  });
  const rows = virtualizer.getVirtualItems();
  const openId = usePlace(({ reading }) => reading?.chat);
  const selection = useSelection<string>();
  const isSelecting = selection.items.size > 0;

  // The cursor follows its chat when the list is reordered, and stays in place when the chat leaves it.
  const [mark, setMark] = useState<{ index: number; id?: string; openId?: string | undefined }>({ index: 0 });
  const markedId = mark.openId === openId ? mark.id : (openId ?? mark.id);
  const found = chats.findIndex(({ id }) => id === markedId);
  const cursor = found < 0 ? Math.min(mark.index, total - 1) : offset + found;

  async function moveTo(wanted: number, then: 'open' | 'extend' | 'toggle', { replace = true } = {}) {
    const index = Math.max(0, Math.min(wanted, total - 1));
    const chat =
      chats[index - offset] ?? (await call('chats.page', { filter, offset: index, limit: 1 })).chats[0];
    if (!chat) return;
    setMark({ index, id: chat.id, openId: then === 'open' ? chat.id : openId });
    virtualizer.scrollToIndex(index);
    if (then === 'open') openChat({ chat: chat.id }, { replace: replace && openId !== undefined });
    if (then === 'toggle') selection.toggle(chat.id);
    if (then === 'extend') selectRange(Math.min(cursor, index), Math.abs(index - cursor) + 1);
  }

  function selectRange(first: number, limit: number) {
    call('chats.ids', { filter, offset: first, limit: Math.min(limit, 100_000) }).then(
      selection.add,
      toastError,
    );
  }

  /** The first step from the home screen opens the chat under the cursor. */
  const step = (by: number) =>
    moveTo(openId === undefined && mark.id === undefined ? cursor : cursor + by, 'open');

  const selectionActions = Object.values(
    organisingActions(
      [...selection.items],
      { pinned: filter.shelf === 'pinned', archived: filter.shelf === 'archived' },
      selection.clear,
    ),
  );
  useActions('selection', () =>
    isSelecting
      ? [...selectionActions, { label: 'Clear the selection', keys: 'Escape', run: selection.clear }]
      : [],
  );
  useActions('list', () => [
    { ...SHORTCUTS.nextChat, run: () => step(1) },
    { ...SHORTCUTS.previousChat, run: () => step(-1) },
  ]);

  function showMenu(chat: ChatSummary | undefined, anchor: OpenMenu['anchor'] | null) {
    if (!chat || !anchor || isPhone) return;
    const groups = selection.items.has(chat.id) ? [selectionActions] : chatMenu(chat);
    openMenu({ label: 'Chat actions', anchor, groups });
  }

  function onKeyDown(event: KeyboardEvent) {
    const showCursorMenu = () =>
      showMenu(chats[cursor - offset], document.getElementById(`${listId}${cursor}`));
    const handlers: Record<string, () => unknown> = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      PageDown: () => step(PAGE_OF_ROWS),
      PageUp: () => step(-PAGE_OF_ROWS),
      Home: () => moveTo(0, 'open'),
      End: () => moveTo(total, 'open'),
      [SHORTCUTS.read.keys]: () =>
        chats[cursor - offset]?.id === openId
          ? document.getElementById('transcript')?.focus()
          : moveTo(cursor, 'open'),
      ...(!isPhone && {
        [SHORTCUTS.select.keys]: () => moveTo(cursor, 'toggle'),
        [SHORTCUTS.extend.keys]: () => moveTo(cursor + 1, 'extend'),
        'Shift+ArrowUp': () => moveTo(cursor - 1, 'extend'),
        [SHORTCUTS.selectAll.keys]: () => selectRange(0, total),
        [SHORTCUTS.menu.keys]: showCursorMenu,
        ContextMenu: showCursorMenu,
      }),
    };
    const handle = handlers[keysOf(event)];
    if (handle) event.preventDefault();
    handle?.();
  }

  function onClick({ target, shiftKey, metaKey, ctrlKey }: MouseEvent, index: number) {
    const toggles = metaKey || ctrlKey || (target as Element).closest('[data-selects]');
    const then = isPhone ? 'open' : shiftKey ? 'extend' : toggles ? 'toggle' : 'open';
    if (then === 'open') selection.clear();
    void moveTo(index, then, { replace: false });
  }

  return (
    <div className={styles.list}>
      <div
        ref={scroller}
        id="chat-list"
        role="listbox"
        tabIndex={0}
        aria-label="Chats"
        aria-multiselectable={!isPhone}
        aria-activedescendant={rows.some(({ index }) => index === cursor) ? `${listId}${cursor}` : undefined}
        data-selecting={isSelecting}
        className={styles.scroller}
        onKeyDown={onKeyDown}
      >
        <div style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
          {rows.map((row) => {
            const chat = chats[row.index - offset];
            return (
              chat && (
                <div
                  key={chat.id}
                  ref={virtualizer.measureElement}
                  id={`${listId}${row.index}`}
                  role="option"
                  aria-posinset={row.index + 1}
                  aria-setsize={total}
                  aria-current={chat.id === openId}
                  aria-selected={selection.items.has(chat.id)}
                  data-index={row.index}
                  data-cursor={row.index === cursor}
                  style={placed(row)}
                  onClick={(event) => onClick(event, row.index)}
                  onContextMenu={(event) => {
                    event.preventDefault();
                    showMenu(chat, { x: event.clientX, y: event.clientY });
                  }}
                >
                  <ChatRow chat={chat} />
                </div>
              )
            );
          })}
        </div>
      </div>
      {isSelecting && (
        <ActionBar
          iconsOnly
          summary={`${selection.items.size.toLocaleString()} selected`}
          actions={selectionActions}
          onClear={selection.clear}
        />
      )}
    </div>
  );
}
