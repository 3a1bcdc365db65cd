import { useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useRef } from 'react';
import { beginning, count } from '#shared/text.ts';
import { placed, rangeAround } from '../ui/virtual.ts';
import { useMessages } from './use-messages.ts';
import styles from './reader.module.css';

interface OutlineProps {
  chat: string;
  prompts: number[];
  /** The index of the prompt whose turn is being read. */
  current: number;
  onChoose: (key: number) => void;
}

export function Outline({ chat, prompts, current, onChoose }: OutlineProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: prompts.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => prompts[index] as number, [prompts]),
    estimateSize: () => 48,
    overscan: 4,
    paddingEnd: 12,
  });
  const rows = virtualizer.getVirtualItems();
  const { offset, limit } = rangeAround(virtualizer.range, 20);
  const { messages } = useMessages(chat, prompts.slice(offset, offset + limit));

  useEffect(() => {
    if (current >= 0) virtualizer.scrollToIndex(current);
  }, [virtualizer, current]);

  return (
    <nav className={styles.outline} aria-label="Outline of prompts">
      <h2>{count(prompts.length, 'prompt')}</h2>
      <div ref={scroller} className={styles.outlineScroller}>
        <div style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
          {rows.map((row) => {
            const key = prompts[row.index] as number;
            const prompt = messages[key];
            return (
              prompt && (
                <div key={key} ref={virtualizer.measureElement} data-index={row.index} style={placed(row)}>
                  <button aria-current={row.index === current} onClick={() => onChoose(key)}>
                    <small>{row.index + 1}</small>
                    <span dir="auto">{beginning(prompt.text, 160)}</span>
                  </button>
                </div>
              )
            );
          })}
        </div>
      </div>
    </nav>
  );
}
