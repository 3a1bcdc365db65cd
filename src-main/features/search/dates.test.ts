import { expect, test } from 'vitest';
import { dayOf } from '#shared/days.ts';
import { periodOf } from './dates.ts';

/** The first and the last day, without their years. */
function daysOf(value, today) {
  const period = periodOf(value, new Date(`${today}T15:00`));
  return (
    period && [...new Set([period.start, period.end - 1].map((at) => dayOf(new Date(at)).slice(5)))].join(' ')
  );
}

/** Monday to Sunday, across a new year. */
const WEEK = [
  '2025-12-29',
  '2025-12-30',
  '2025-12-31',
  '2026-01-01',
  '2026-01-02',
  '2026-01-03',
  '2026-01-04',
];
const times = (count, days) => Array(count).fill(days);

test.for([
  ['today', WEEK.map((day) => day.slice(5))],
  ['this morning', WEEK.map((day) => day.slice(5))],
  ['yesterday', ['12-28', '12-29', '12-30', '12-31', '01-01', '01-02', '01-03']],
  ['the day before yesterday', ['12-27', '12-28', '12-29', '12-30', '12-31', '01-01', '01-02']],
  ['3 days ago', ['12-26', '12-27', '12-28', '12-29', '12-30', '12-31', '01-01']],
  ['This Week', times(7, '12-29 01-04')],
  ['last week', times(7, '12-22 12-28')],
  ['a week ago', times(7, '12-22 12-28')],
  ['two weeks ago', times(7, '12-15 12-21')],
  ['last weekend', times(7, '12-27 12-28')],
  ['this weekend', [...times(5, '12-27 12-28'), ...times(2, '01-03 01-04')]],
  ['Monday', times(7, '12-29')],
  ['last Monday', ['12-22', ...times(6, '12-29')]],
  ['Thursday', [...times(3, '12-25'), ...times(4, '01-01')]],
  ['last Thursday', [...times(4, '12-25'), ...times(3, '01-01')]],
  ['Sunday', [...times(6, '12-28'), '01-04']],
  ['Tuesday last week', times(7, '12-23')],
  ['this month', [...times(3, '12-01 12-31'), ...times(4, '01-01 01-31')]],
  ['last month', [...times(3, '11-01 11-30'), ...times(4, '12-01 12-31')]],
  ['2 months ago', [...times(3, '10-01 10-31'), ...times(4, '11-01 11-30')]],
])('"%s" is right on each day of the week', ([value, expected]) => {
  expect(WEEK.map((today) => daysOf(value, today))).toEqual(expected);
});

test.for([
  ['past week', 7],
  ['the last 3 days', 3],
  ['past two weeks', 14],
  ['in the last month', 30],
  ['last night', 1],
])('"%s" runs up to today, on each day of the week', ([value, days]) => {
  for (const today of WEEK) {
    const { start, end } = periodOf(value, new Date(`${today}T15:00`));
    expect([(new Date(`${today}T00:00`) - start) / 86_400_000, dayOf(new Date(end - 1))]).toEqual([
      days,
      today,
    ]);
  }
});

test('years turn at midnight, and a short month is not skipped', () => {
  const yearOf = (value, today) => new Date(periodOf(value, new Date(`${today}T15:00`)).start).getFullYear();
  expect(WEEK.map((today) => yearOf('this year', today))).toEqual([...times(3, 2025), ...times(4, 2026)]);
  expect(WEEK.map((today) => yearOf('last year', today))).toEqual([...times(3, 2024), ...times(4, 2025)]);
  expect(yearOf('December', '2026-01-02')).toBe(2025);
  expect(daysOf('last month', '2026-03-31')).toBe('02-01 02-28');
});

test.for(['2026-02-31', '2026-02-29', '2026-13', '2026-00', '2026-04-00', '2026-04-31'])(
  '%s is no day',
  (value) => expect(daysOf(value, '2026-06-01')).toBeUndefined(),
);

test('a leap year has its day', () => expect(daysOf('2024-02-29', '2026-06-01')).toBe('02-29'));
