/** From `start` up to but not including `end`, in Unix milliseconds. Days are those of this computer's time zone. */
export interface Period {
  start: number;
  end: number;
}

export function between(start: Date, end: Date): Period {
  return { start: start.getTime(), end: end.getTime() };
}

/** A year, a month or a day. Undefined if the calendar has no such date. */
export function calendarPeriod(year: number, month?: number, day?: number): Period | undefined {
  if (month === undefined) return between(new Date(year, 0), new Date(year + 1, 0));
  const start = new Date(year, month - 1, day ?? 1);
  if (start.getMonth() !== month - 1) return undefined;
  return between(start, day === undefined ? new Date(year, month) : new Date(year, month - 1, day + 1));
}
