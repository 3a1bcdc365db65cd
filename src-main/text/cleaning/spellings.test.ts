import { expect, test } from 'vitest';
import { finderOf } from './spellings.ts';

const spellings = (text: string, content: string) =>
  finderOf(text)(content).map((span) => content.slice(...span));

test.each([
  ['quincefalcon', 'Quincefalcon and QUINCEFALCON', ['Quincefalcon', 'QUINCEFALCON']],
  ['зимний лес', 'İ: Зимний Лес', ['Зимний Лес']],
  ['code is quince falcon', 'The code is **quince** `falcon`.', ['code is **quince** `falcon']],
  [
    'see the wiki today',
    'see [the wiki](https://example.com/a) today',
    ['see [the wiki](https://example.com/a) today'],
  ],
  ['first\nsecond', '- first\r\n- second', ['first\r\n- second']],
  ['my_pass*1', String.raw`my\_pass\*1`, [String.raw`my\_pass\*1`]],
  ['user_name', 'username or user name', []],
])('%j is found in %j', (text, content, found) => {
  expect(spellings(text, content)).toEqual(found);
});
