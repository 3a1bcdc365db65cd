export const DAY_MS = 86_400_000;

/** The day in UTC of an ISO 8601 time, as `2027-01-31`. */
export function utcDay(time: string): string {
  return time.slice(0, 10);
}

/** The local day of a moment, as `2027-01-31`. */
export function dayOf(date: Date): string {
  const padded = (number: number) => String(number).padStart(2, '0');
  return `${date.getFullYear()}-${padded(date.getMonth() + 1)}-${padded(date.getDate())}`;
}

/** The local day of an ISO 8601 time, as `2027-01-31`. */
export function localDay(time: string): string {
  return dayOf(new Date(time));
}

/** The local day and minute of a moment, as `2027-01-31 09:05`. */
export function localTime(time: string | number): string {
  const date = new Date(time);
  return `${dayOf(date)} ${date.toTimeString().slice(0, 5)}`;
}

/** The first moment of a local day, or of one some days later. Not every day has 24 hours. */
export function startOfDay(day: string, daysLater = 0): Date {
  const date = new Date(`${day}T00:00`);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater);
}

/** The days of the activity calendar and its figures: 52 whole weeks from a Monday, and this one so far. */
export function lastYear(today: string): Date[] {
  const length = 52 * 7 + ((startOfDay(today).getDay() + 6) % 7) + 1;
  return Array.from({ length }, (_, index) => startOfDay(today, index - length + 1));
}
