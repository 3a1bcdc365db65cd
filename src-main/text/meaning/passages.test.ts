import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { passagesOf } from './passages.ts';

test('passages lose no letter, overlap nothing, split no character and stay small', async () => {
  const unit = fc.constantFrom(
    'word ',
    'End. ',
    '\n',
    '\n\n',
    '\n# Title',
    '数据库',
    '。',
    '😀',
    'x'.repeat(90),
    '-- ',
  );
  const property = fc.property(fc.string({ unit, maxLength: 200, size: 'max' }), (text) => {
    const passages = passagesOf(text).map((range) => text.slice(...range));
    expect(passages.join('').replace(/\P{L}/gu, '')).toBe(text.replace(/\P{L}/gu, ''));
    expect(passages.filter((passage) => !passage.isWellFormed() || Buffer.byteLength(passage) > 700)).toEqual(
      [],
    );
  });
  await fc.assert(property, { seed: 3 });
});

test('of a huge paste, only the start and the end are kept', () => {
  const text = 'A line of a log.\n'.repeat(50_000);
  const passages = passagesOf(text);
  expect([passages.length, passages[0][0], passages.at(-1)[1]]).toEqual([48, 0, text.length]);
});
