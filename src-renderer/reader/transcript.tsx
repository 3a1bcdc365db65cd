import { useVirtualizer } from '@tanstack/react-virtual';
import { MessageSquareOff } from 'lucide-react';
import { useCallback, useEffect, useEffectEvent, useMemo, useRef } from 'react';
import type { ChatLayout } from '#shared/api/chats.ts';
import type { ChatSummary } from '#shared/model.ts';
import { EmptyState, ErrorState } from '../ui/states.tsx';
import { useSelection } from '../ui/use-selection.ts';
import { placed, rangeAround } from '../ui/virtual.ts';
import { JumpButton } from './jump-button.tsx';
import { useMarks } from './marks.ts';
import { MessageRow, UndoneRow } from './message-row.tsx';
import { rowsOf } from './rows.ts';
import type { Row } from './rows.ts';
import { SelectedMessages, SelectedText } from './selections.tsx';
import { useFolds } from './use-folds.ts';
import { useJump } from './use-jump.ts';
import { useMessages } from './use-messages.ts';
import { useView } from './view.ts';
import type { Target } from './view.ts';
import styles from './reader.module.css';

const ESTIMATED_HEIGHTS = { user: 130, assistant: 170, tools: 36, undone: 50 };
const FETCH_STEP = 16;
const TOP_MARGIN = 8;
const CONTEXT_ABOVE_A_HIT = 140;

interface TranscriptProps {
  chat: ChatSummary;
  layout: ChatLayout;
  target: Target | undefined;
  marked: string[];
  onJump: (target: Target) => void;
  onTopChange: (key: number) => void;
}

/** A chat's messages. Only those in view are drawn, and only those near them are fetched. */
export function Transcript({ chat, layout, target, marked, onJump, onTopChange }: TranscriptProps) {
  const brief = useView((view) => view.brief);
  const { unfolded, fold } = useFolds(target);
  const selection = useSelection<number>();
  const revealed = target?.reveals ? target.key : undefined;
  const rows = useMemo(
    () => rowsOf(layout, { brief, unfolded, revealed }),
    [layout, brief, unfolded, revealed],
  );
  const targetIndex = useMemo(() => rows.findIndex(({ key }) => key === target?.key), [rows, target]);

  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => (rows[index] as Row).key, [rows]),
    estimateSize: (index) => ESTIMATED_HEIGHTS[(rows[index] as Row).kind],
    initialOffset: () =>
      rows.slice(0, Math.max(targetIndex, 0)).reduce((sum, { kind }) => sum + ESTIMATED_HEIGHTS[kind], 0),
    // Holds the message being read in place when others come or go.
    anchorTo: 'end',
    scrollEndThreshold: -1,
    scrollPaddingStart: target?.reveals ? CONTEXT_ABOVE_A_HIT : 0,
    overscan: 2,
    paddingEnd: 96,
  });
  const items = virtualizer.getVirtualItems();
  const { offset, limit } = rangeAround(virtualizer.range, FETCH_STEP);
  const wanted = virtualizer.range ? rows.slice(offset, offset + limit) : [];
  const { messages, error } = useMessages(
    chat.id,
    wanted.map(({ key }) => key),
  );

  useMarks(scroller, marked, target);
  useJump(virtualizer, {
    target,
    index: targetIndex,
    isLoaded:
      wanted.some(({ key }) => key === target?.key) && wanted.every(({ key }) => key < 0 || key in messages),
    marked,
  });

  const viewTop = virtualizer.scrollOffset ?? 0;
  const viewBottom = viewTop + (virtualizer.scrollRect?.height ?? Infinity);
  const last = items.at(-1);
  const seesEnd = !last || (last.index === rows.length - 1 && last.end <= viewBottom);
  const inView = items.filter(({ end }) => end > viewTop + TOP_MARGIN);
  // The last rows cannot be scrolled to the top, so there the one that was jumped to counts as being read.
  const topKey = ((seesEnd && inView.find(({ index }) => index === targetIndex)) || inView[0])?.key;
  const reportTop = useEffectEvent(onTopChange);
  useEffect(() => {
    if (topKey !== undefined) reportTop(Math.abs(Number(topKey)));
  }, [topKey]);

  if (error) return <ErrorState error={error} />;
  if (rows.length === 0) return <EmptyState icon={MessageSquareOff} title="No messages to show" />;
  return (
    <div className={styles.transcript}>
      <div
        ref={scroller}
        id="transcript"
        role="region"
        aria-label="Messages"
        tabIndex={0}
        className={styles.scroller}
      >
        <div className={styles.column} style={{ height: virtualizer.getTotalSize() }}>
          {items.map((item) => {
            const row = rows[item.index] as Row;
            const message = messages[row.key];
            if (row.kind !== 'undone' && !message) return null;
            return (
              <div
                key={row.key}
                ref={virtualizer.measureElement}
                data-index={item.index}
                data-key={row.key}
                style={placed(item)}
              >
                {row.kind === 'undone' ? (
                  <UndoneRow row={row} onFold={fold} />
                ) : (
                  message && (
                    <MessageRow
                      chat={chat}
                      message={message}
                      messageKey={row.key}
                      opensReply={row.opensReply}
                      isOpen={unfolded.get(row.key) ?? row.key === revealed}
                      isPointedOut={row.key === revealed && target?.isLinked === true}
                      isSelected={selection.items.size > 0 ? selection.items.has(row.key) : undefined}
                      onFold={fold}
                      onSelect={selection.toggle}
                    />
                  )
                )}
              </div>
            );
          })}
        </div>
      </div>
      <JumpButton rows={rows} layout={layout} seesEnd={seesEnd} onJump={onJump} />
      {selection.items.size > 0 ? (
        <SelectedMessages
          chat={chat}
          keys={layout.keys.filter((key) => selection.items.has(key))}
          onClear={selection.clear}
        />
      ) : (
        <SelectedText within={scroller} />
      )}
    </div>
  );
}
