import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight } from 'lucide-react';
import { memo, useEffect, useRef } from 'react';
import type { MouseEvent } from 'react';
import type { Hit, Passage } from '#shared/api/search.ts';
import { sourceName } from '#shared/model.ts';
import { placeName } from '#shared/paths.ts';
import { count } from '#shared/text.ts';
import { usePlace } from '../frame/navigation.ts';
import { Badge } from '../ui/marks.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { placed } from '../ui/virtual.ts';
import { Highlighted, HitIcon, openHit } from './hits.tsx';
import type { Results, Row } from './use-results.ts';
import styles from './results.module.css';

export const LIST_ID = 'search-results';
const ROW_HEIGHT = 96;
const ROWS_AHEAD = 5;

export const rowElementId = (index: number) => `${LIST_ID}-${index}`;

/** A tree that the search field drives, and that holds only the rows in view. */
export function ResultList({ results }: { results: Results }) {
  const { question, rows, cursor, expanded, moveTo, toggle, loadMore } = results;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => rows[index]?.id ?? index,
    estimateSize: () => ROW_HEIGHT,
    overscan: ROWS_AHEAD,
    paddingEnd: 24,
  });
  const items = virtualizer.getVirtualItems();
  const reading = usePlace((place) => place.reading);

  const isAtEnd = items.at(-1)?.index === rows.length - 1;
  useEffect(() => {
    if (isAtEnd) loadMore();
  });
  useEffect(() => virtualizer.scrollToIndex(cursor), [virtualizer, cursor, question]);

  function onClick({ target }: MouseEvent, row: Row) {
    if ((target as Element).closest('[data-expands]')) return toggle(row.hit);
    moveTo(row);
    openHit(row.hit, row.passage);
  }

  return (
    <div ref={scroller} className={styles.scroller}>
      <div
        id={LIST_ID}
        role="tree"
        aria-label="Results"
        className={styles.list}
        style={{ height: virtualizer.getTotalSize() }}
        // The keyboard stays with the search field.
        onMouseDown={(event) => event.preventDefault()}
      >
        {items.map((item) => {
          const row = rows[item.index];
          if (!row) return null;
          const { hit, passage, isOther } = row;
          return (
            <div
              key={item.key}
              ref={virtualizer.measureElement}
              id={rowElementId(item.index)}
              role="treeitem"
              aria-level={isOther ? 2 : 1}
              aria-expanded={!isOther && hit.matches > 1 ? hit.chatId === expanded : undefined}
              aria-selected={item.index === cursor}
              aria-current={reading?.chat === hit.chatId && reading.message === passage.messageId}
              data-index={item.index}
              style={placed(item)}
              onClick={(event) => onClick(event, row)}
            >
              {isOther ? <OtherPassage hit={hit} passage={passage} /> : <HitRow hit={hit} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}

const HitRow = memo(function HitRow({ hit }: { hit: Hit }) {
  const place = placeName(hit);
  return (
    <div className={styles.hit}>
      <HitIcon hit={hit} />
      <div className={styles.heading}>
        <span className="truncate" dir="auto">
          <Highlighted snippet={hit.title} highlights={hit.titleHighlights} />
        </span>
        <RelativeTime at={hit.at} className={styles.facts} />
      </div>
      <PassageText passage={hit} />
      <div className={styles.facts}>
        <span className="truncate">{[place, speakerOf(hit, hit)].filter(Boolean).join(' · ')}</span>
        {hit.byMeaning && <Badge tone="accent">By meaning</Badge>}
        {hit.undone && <Badge>Undone</Badge>}
        {hit.matches > 1 && (
          <span className={styles.more} data-expands>
            {count(hit.matches - 1, 'more match', 'more matches')}
            <ChevronRight />
          </span>
        )}
      </div>
    </div>
  );
});

function OtherPassage({ hit, passage }: { hit: Hit; passage: Passage }) {
  return (
    <div className={styles.other}>
      <PassageText passage={passage} />
      <div className={styles.facts}>
        <span>
          {speakerOf(hit, passage)} · <RelativeTime at={passage.at} />
        </span>
        {passage.byMeaning && <Badge tone="accent">By meaning</Badge>}
        {passage.undone && <Badge>Undone</Badge>}
      </div>
    </div>
  );
}

function PassageText({ passage: { snippet, highlights, role, workedNext } }: { passage: Passage }) {
  return (
    <div className={styles.match}>
      <p className={styles.passage} data-role={role} dir="auto">
        <Highlighted snippet={snippet} highlights={highlights} />
      </p>
      {workedNext && (
        <div className={styles.next}>
          <strong>Worked next</strong>
          {workedNext.map((line, index) => (
            <code key={index} className="truncate" title={line}>
              {line}
            </code>
          ))}
        </div>
      )}
    </div>
  );
}

function speakerOf({ source }: Hit, { role }: Passage): string {
  const agent = sourceName(source);
  return { user: `You to ${agent}`, assistant: agent, tools: agent, note: `Note by ${agent}` }[role];
}
