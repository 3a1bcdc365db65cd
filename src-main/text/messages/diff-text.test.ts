import { expect, test } from 'vitest';
import { LIMITS, SECRET_MARK } from '#shared/model.ts';
import { createCleaner } from '../cleaning/clean.ts';

const cleaner = createCleaner([]);
const message = (diff: string) => ({
  id: '',
  position: 0,
  at: 0,
  role: 'tools',
  text: '',
  steps: [{ kind: 'edit', detail: 'a', diff }],
});
const cleaned = (diff: string) => cleaner.message(message(diff)).steps[0].diff;
const drawn = (bytes: number) =>
  Buffer.from(crypto.getRandomValues(new Uint8Array(bytes))).toString('base64');

test('a key of several lines leaves a diff, and the lines after it keep their signs', () => {
  const [begin, end] = ['BEGIN', 'END'].map((word) => `+-----${word} PRIVATE KEY-----`);
  const diff = [
    ' start',
    begin,
    `+${drawn(48)}`,
    `+${drawn(48)}`,
    `+${drawn(48)}`,
    end,
    '-old',
    '@@',
    ' same',
  ];
  expect(cleaned(diff.join('\n')).split('\n')).toEqual([
    ' start',
    begin,
    `+${SECRET_MARK}`,
    end,
    '-old',
    '@@',
    ' same',
  ]);
});

test('a secret across the limit is removed before the diff is cut, and cleaning again changes nothing', () => {
  const token = `ghp_${drawn(60).replace(/\W/g, '').slice(0, 36)}`;
  const diff = cleaned(`${'+ab\n'.repeat((LIMITS.diffCharacters - 12) / 4)}+${token}\n+more`);
  expect(diff).toHaveLength(LIMITS.diffCharacters);
  expect(diff).not.toContain('ghp_');
  expect(cleaned(diff)).toBe(diff);
});
