import { between } from './periods.ts';
import type { Period } from './periods.ts';

// A date library looks for the nearest such day, and starts the week on Sunday. History lies in the past.

type Unit = keyof typeof DAYS_IN;

const DAYS_IN = { day: 1, week: 7, month: 30, year: 365 };
const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');

const WEEKDAY = `(${WEEKDAYS.join('|')})`;
const AMOUNT = String.raw`(\d{1,3}|an?|${NUMBERS.join('|')})`;
const UNIT = '(day|week|month|year)s?';

/** The first that fits counts, so a longer wording comes before one that is part of it. */
const WORDINGS: Array<[wording: string, period: (now: Date, ...words: string[]) => Period]> = [
  ['(?:the )?day before yesterday', (now) => days(now, 2)],
  ['yesterday', (now) => days(now, 1)],
  [
    'last night',
    (now) => between(new Date(days(now, 1).start), new Date(new Date(now).setHours(6, 0, 0, 0))),
  ],
  ['today|tonight|this (?:morning|afternoon|evening)', (now) => days(now, 0)],
  [
    `${WEEKDAY} (?:of )?(this|last) week`,
    (now, name, which) => days(now, weekdayOf(now) - WEEKDAYS.indexOf(name) + (which === 'last' ? 7 : 0)),
  ],
  [
    `(last |this )?${WEEKDAY}`,
    (now, which, name) => days(now, daysSince(now, name) || (which === 'last ' ? 7 : 0)),
  ],
  ['last weekend', (now) => days(now, weekdayOf(now) + 2, 2)],
  ['(?:this|the) weekend', (now) => days(now, daysSince(now, 'saturday'), 2)],
  [`(?:last|past) ${AMOUNT} ${UNIT}`, (now, amount, unit) => upToToday(now, numberOf(amount), unit as Unit)],
  [
    '(?:past|(?:in|over|during) the last) (week|month|year)(?! of)',
    (now, unit) => upToToday(now, 1, unit as Unit),
  ],
  ['(this|last) (week|month|year)', (now, which, unit) => whole(now, unit as Unit, which === 'last' ? 1 : 0)],
  [`${AMOUNT} ${UNIT} ago`, (now, amount, unit) => whole(now, unit as Unit, numberOf(amount))],
];
const PATTERNS = WORDINGS.map(
  ([wording, period]) => [new RegExp(String.raw`\b(?:${wording})\b`, 'i'), period] as const,
);

/** "Yesterday", "last Friday", "this week", "two months ago" and their like. Weeks begin on Monday. */
export function relativeDate(question: string, now: Date): { text: string; period: Period } | undefined {
  for (const [pattern, period] of PATTERNS) {
    const [text, ...words] = pattern.exec(question) ?? [];
    if (text) return { text, period: period(now, ...words.map((word) => (word || '').toLowerCase())) };
  }
  return undefined;
}

function whole(now: Date, unit: Unit, back: number): Period {
  const [year, month] = [now.getFullYear(), now.getMonth()];
  switch (unit) {
    case 'day':
      return days(now, back);
    case 'week':
      return days(now, weekdayOf(now) + 7 * back, 7);
    case 'month':
      return between(new Date(year, month - back), new Date(year, month - back + 1));
    case 'year':
      return between(new Date(year - back, 0), new Date(year - back + 1, 0));
  }
}

function upToToday(now: Date, amount: number, unit: Unit): Period {
  return days(now, amount * DAYS_IN[unit], amount * DAYS_IN[unit] + 1);
}

function days(now: Date, back: number, count = 1): Period {
  const midnight = (offset: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() + offset);
  return between(midnight(-back), midnight(count - back));
}

/** Monday is 0. */
function weekdayOf(date: Date): number {
  return (date.getDay() + 6) % 7;
}

function daysSince(now: Date, weekday: string): number {
  return (weekdayOf(now) - WEEKDAYS.indexOf(weekday) + 7) % 7;
}

function numberOf(word: string): number {
  return Number(word) || NUMBERS.indexOf(word) + 1 || 1;
}
