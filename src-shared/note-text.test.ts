import { expect, test } from 'vitest';
import { splitNote } from './note-text.ts';

test.each(['Money: whole cents', '"Money: whole cents"', "'Money: whole cents'  "])(
  'the description %s is read, valid YAML or not',
  (written) => {
    expect(splitNote(`---\ndescription: ${written}\n---\n\nNever floats.\n`)).toMatchObject({
      description: 'Money: whole cents',
      body: 'Never floats.',
    });
  },
);

test('a rule inside a note is not front matter', () => {
  expect(splitNote('One\n---\nTwo\n---\n').body).toBe('One\n---\nTwo\n---');
});
