import { casual } from 'chrono-node/en';
import type { ParsedResult } from 'chrono-node/en';
import { DAY_MS } from '#shared/days.ts';

/** From `start` up to but not including `end`, in Unix milliseconds. Days are those of this computer's time zone. */
export interface Period {
  start: number;
  end: number;
}

export interface NamedDate {
  /** Several, if no year was given. */
  periods: Period[];
  /** The words that named it. */
  text: string;
}

const YEARS_BACK = 8;
const DAYS_IN = { d: 1, w: 7, m: 30, y: 365 };

const MONTH = 'january|february|march|april|may|june|july|august|september|october|november|december';
/** The parser is slow, and most queries name no date. */
const MAY_NAME_DATE = new RegExp(
  String.raw`\b(?:${MONTH}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.? \d+|today|yesterday|ago|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:last|this|past) (?:night|morning|week|month|year)|\d{4}-\d\d-\d\d)\b`,
  'i',
);
const YEAR = /\b(?:in|of|during) (20\d\d)\b/i;

/** The value of a date filter: `2026`, `2026-03`, `2026-03-14`, `7d`, `yesterday`, `last week`. */
export function periodOf(value: string, now: Date): Period | undefined {
  const [, year, month, day] = /^(\d{4})(?:[-/](0?[1-9]|1[0-2])(?:[-/]([0-3]?\d))?)?$/.exec(value) ?? [];
  if (year) return calendarPeriod(Number(year), Number(month ?? 0), Number(day ?? 0));
  const [, amount, unit] = /^(\d{1,4})([dwmy])$/.exec(value.toLowerCase()) ?? [];
  if (!unit) return namedDate(value, now)?.periods[0];
  const days = Number(amount) * DAYS_IN[unit as keyof typeof DAYS_IN];
  return { start: now.getTime() - days * DAY_MS, end: now.getTime() + DAY_MS };
}

/** The first date that a question names. */
export function namedDate(question: string, now: Date): NamedDate | undefined {
  const results = MAY_NAME_DATE.test(question) ? casual.parse(question, now) : [];
  const result = results.find(({ text }) => MAY_NAME_DATE.test(text));
  if (result) {
    const { text, start, end } = result;
    const last = end ? periodsOf(text, end, now) : [];
    const periods = periodsOf(text, start, now).map((period, index) => ({
      start: period.start,
      end: Math.max(period.end, last[index]?.end ?? 0),
    }));
    return { text, periods };
  }
  const [text, year] = YEAR.exec(question) ?? [];
  return text ? { text, periods: [calendarPeriod(Number(year), 0, 0)] } : undefined;
}

function periodsOf(text: string, parsed: ParsedResult['start'], now: Date): Period[] {
  const date = parsed.date();
  const [year, month, day] = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  if (/\bweeks?\b/i.test(text)) {
    const monday = day - ((date.getDay() + 6) % 7);
    return [days(year, month, monday, 7)];
  }
  if (/\byears?\b/i.test(text)) return [calendarPeriod(year, 0, 0)];
  if (/\bmonths?\b/i.test(text)) return [calendarPeriod(year, month, 0)];
  // The parser takes the nearest such weekday, but history lies in the past.
  if (parsed.isCertain('weekday') && !parsed.isCertain('day')) {
    const isAhead = days(year, month, day, 1).start > now.getTime();
    return [days(year, month, isAhead ? day - 7 : day, 1)];
  }
  const inYear = (chosen: number) => calendarPeriod(chosen, month, parsed.isCertain('day') ? day : 0);
  if (parsed.isCertain('year')) return [inYear(year)];
  return Array.from({ length: YEARS_BACK }, (_, back) => inYear(now.getFullYear() - back)).filter(
    ({ start }) => start <= now.getTime(),
  );
}

/** A day, or with a day of 0 a month, or with a month of 0 a year. */
function calendarPeriod(year: number, month: number, day: number): Period {
  if (day) return days(year, month, day, 1);
  const [first, next] = month ? [month - 1, month] : [0, 12];
  return { start: new Date(year, first).getTime(), end: new Date(year, next).getTime() };
}

function days(year: number, month: number, first: number, count: number): Period {
  return {
    start: new Date(year, month - 1, first).getTime(),
    end: new Date(year, month - 1, first + count).getTime(),
  };
}
