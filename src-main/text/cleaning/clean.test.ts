import { expect, test } from 'vitest';
import { LIMITS, SECRET_MARK } from '#shared/model.ts';
import { createCleaner } from './clean.ts';

const cleaner = createCleaner([]);
const message = { id: 'm', position: 0, role: 'user', at: 0 } as const;

test.each([
  ['a '.repeat(LIMITS.messageCharacters), 0, '50,100'],
  ['A short beginning', 5_000_000, '5,000,000'],
])(
  'a shortened message says what is missing, once, and keeps its note of images',
  (start, omitted, missing) => {
    const clean = cleaner.message({ ...message, text: `${start} [2 images attached]`, omitted });
    expect(clean.text.split('\n\n')[1]).toBe(`[${missing} more characters left out] [2 images attached]`);
    expect(clean.text.length).toBeLessThanOrEqual(LIMITS.messageCharacters);
    expect(cleaner.message(clean)).toEqual(clean);
  },
);

test('a message may hold any number of secrets', () => {
  const kinds = Array(200_000).fill('Password');
  const finding = createCleaner([], () => ({ text: SECRET_MARK, kinds }));
  expect(finding.message({ ...message, text: 'A table of users' }).secrets).toHaveLength(kinds.length);
});
