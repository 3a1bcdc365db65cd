import { casual } from 'chrono-node/en';
import type { ParsedResult } from 'chrono-node/en';
import { DAY_MS } from '#shared/days.ts';
import { AfterwordError } from '#shared/errors.ts';
import { calendarPeriod } from './periods.ts';
import type { Period } from './periods.ts';
import { relativeDate } from './relative-dates.ts';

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
  String.raw`\b(?:${MONTH}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.? \d+|\d{4}-\d\d-\d\d)\b`,
  'i',
);
const YEAR = /\b(?:in|of|during) (20\d\d)\b/i;
const IN_FIGURES = /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?$/;

/** The value of a date filter: `2026`, `2026-03`, `2026-03-14`, `7d`, `yesterday`, `last week`. */
export function periodOf(value: string, now: Date): Period | undefined {
  const [year, month, day] = (IN_FIGURES.exec(value) ?? [])
    .slice(1)
    .map((part) => (part ? Number(part) : undefined));
  if (year) return calendarPeriod(year, month, day);
  const [, amount, unit] = /^(\d{1,4})([dwmy])$/.exec(value.toLowerCase()) ?? [];
  if (!unit) return namedDate(value, now)?.periods[0];
  const days = Number(amount) * DAYS_IN[unit as keyof typeof DAYS_IN];
  return { start: now.getTime() - days * DAY_MS, end: now.getTime() + DAY_MS };
}

/** The same where the value cannot be taken as text instead. */
export function requiredPeriod(value: string, now: Date): Period {
  const period = periodOf(value, now);
  if (period) return period;
  throw new AfterwordError(
    'invalid-input',
    `“${value}” is not a time. Give one such as 7d, yesterday or 2027-03-01.`,
  );
}

/** In what is left of a query once its filters have been read, the terms that were meant as dates. */
export function falseDatesIn(prose: string): string[] {
  return prose.match(/(?<!\S)(?:on|date|after|since|before):\d{4}[-/]\d\d(?:[-/]\d\d)?(?!\S)/gi) ?? [];
}

/** The date that a question names. One of the calendar goes first: "Monday, March 3" is not last Monday. */
export function namedDate(question: string, now: Date): NamedDate | undefined {
  const results = MAY_NAME_DATE.test(question) ? casual.parse(question, now) : [];
  const result = results.find(({ text }) => MAY_NAME_DATE.test(text));
  if (result) {
    const { text, start, end } = result;
    const last = end ? periodsOf(end, now) : [];
    const periods = periodsOf(start, now).map((period, index) => ({
      start: period.start,
      end: Math.max(period.end, last[index]?.end ?? 0),
    }));
    return { text, periods };
  }
  const relative = relativeDate(question, now);
  if (relative) return { text: relative.text, periods: [relative.period] };
  const [text, year] = YEAR.exec(question) ?? [];
  const period = text && calendarPeriod(Number(year));
  return period ? { text, periods: [period] } : undefined;
}

function periodsOf(parsed: ParsedResult['start'], now: Date): Period[] {
  const date = parsed.date();
  const day = parsed.isCertain('day') ? date.getDate() : undefined;
  const inYear = (year: number) => calendarPeriod(year, date.getMonth() + 1, day) ?? [];
  if (parsed.isCertain('year')) return [date.getFullYear()].flatMap(inYear);
  return Array.from({ length: YEARS_BACK }, (_, back) => now.getFullYear() - back)
    .flatMap(inYear)
    .filter(({ start }) => start <= now.getTime());
}
