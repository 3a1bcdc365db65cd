import { memo, useState } from 'react';
import type { KeyboardEvent } from 'react';
import { dayOf, lastYear, startOfDay } from '#shared/days.ts';
import { count } from '#shared/text.ts';
import { dateFormat, formatDate, useToday } from '../ui/time.tsx';
import styles from './calendar.module.css';

const WEEKS = 53;
const SHADES = 4;
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 };

const formatMonth = dateFormat({ month: 'short' });

interface CalendarProps {
  days: Record<string, number>;
  chosen: string | undefined;
  onChoose: (day: string) => void;
}

/** A column for each week of the last year, Monday first. It is one tab stop, and the arrow keys move within it. */
export function Calendar({ days, chosen, onChoose }: CalendarProps) {
  const today = useToday();
  const [focused, setFocused] = useState(today);
  const dates = lastYear(today);
  const busiest = Math.max(...Object.values(days), 1);

  function onKeyDown(event: KeyboardEvent) {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    event.currentTarget.querySelector<HTMLElement>(`[value="${dayOf(startOfDay(focused, step))}"]`)?.focus();
  }

  return (
    <div className={styles.calendar} role="group" aria-label="Chats by day" onKeyDown={onKeyDown}>
      {dates.map((date, index) => {
        const week = Math.floor(index / 7);
        const startsMonth = index % 7 === 0 && date.getDate() <= 7 && week < WEEKS - 2;
        return (
          startsMonth && (
            <span key={index} style={{ gridColumn: `${week + 1} / span 3` }} aria-hidden>
              {formatMonth(date.getTime())}
            </span>
          )
        );
      })}
      {dates.map((date, index) => {
        const day = dayOf(date);
        const chats = days[day] ?? 0;
        return (
          <Day
            key={day}
            day={day}
            index={index}
            chats={chats}
            // The root keeps one very busy day from washing out the rest.
            shade={Math.ceil(Math.sqrt(chats / busiest) * SHADES)}
            isChosen={day === chosen}
            isTabStop={day === focused}
            onFocus={setFocused}
            onChoose={onChoose}
          />
        );
      })}
    </div>
  );
}

interface DayProps {
  day: string;
  index: number;
  chats: number;
  shade: number;
  isChosen: boolean;
  isTabStop: boolean;
  onFocus: (day: string) => void;
  onChoose: (day: string) => void;
}

const Day = memo(function Day({
  day,
  index,
  chats,
  shade,
  isChosen,
  isTabStop,
  onFocus,
  onChoose,
}: DayProps) {
  return (
    <button
      value={day}
      title={`${formatDate(startOfDay(day).getTime())}: ${count(chats, 'chat')}`}
      aria-pressed={isChosen}
      tabIndex={isTabStop ? 0 : -1}
      data-shade={shade}
      style={{ gridArea: `${(index % 7) + 2} / ${Math.floor(index / 7) + 1}` }}
      onFocus={() => onFocus(day)}
      onClick={() => onChoose(day)}
    />
  );
});
