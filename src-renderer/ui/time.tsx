import { create } from 'zustand';
import { DAY_MS, dayOf } from '#shared/days.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** The time, good to half a minute. */
export const useNow = create<number>(() => Date.now());
setInterval(() => useNow.setState(Date.now()), MINUTE / 2);

export const useToday = () => useNow((now) => dayOf(new Date(now)));

type Moment = string | number;

/** A formatter that is built on first use, as building one takes milliseconds. */
export function dateFormat(options: Intl.DateTimeFormatOptions): (at: Moment) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (at) => (format ??= new Intl.DateTimeFormat(undefined, options)).format(new Date(at));
}

export const formatDate = dateFormat({ dateStyle: 'medium' });
export const formatDateTime = dateFormat({ dateStyle: 'medium', timeStyle: 'short' });
const formatDayOfYear = dateFormat({ month: 'short', day: 'numeric' });

function age(at: Moment, now: number): string {
  const date = new Date(at);
  const elapsed = now - date.getTime();
  if (Math.abs(elapsed) < MINUTE) return 'just now';
  if (elapsed > 0 && elapsed < HOUR) return `${Math.floor(elapsed / MINUTE)}m ago`;
  if (elapsed > 0 && elapsed < DAY_MS) return `${Math.floor(elapsed / HOUR)}h ago`;
  if (elapsed > 0 && elapsed < 7 * DAY_MS) return `${Math.floor(elapsed / DAY_MS)}d ago`;
  return date.getFullYear() === new Date(now).getFullYear() ? formatDayOfYear(at) : formatDate(at);
}

/** "5m ago", "3d ago", then the date. */
export function RelativeTime({ at, className }: { at: Moment; className?: string | undefined }) {
  const text = useNow((now) => age(at, now));
  return (
    <time className={className} dateTime={new Date(at).toISOString()} title={formatDateTime(at)}>
      {text}
    </time>
  );
}

let periodFormat: Intl.DateTimeFormat | undefined;

/** "Jan 2, 2027, 9:05 – 11:40 AM". */
export function formatPeriod(start: Moment, end: Moment): string {
  periodFormat ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return periodFormat.formatRange(new Date(start), new Date(end));
}
