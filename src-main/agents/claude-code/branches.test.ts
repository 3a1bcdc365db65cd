import { expect, test } from 'vitest';
import { Branches } from './branches.ts';

test('in a session too long to remember whole, a rewind undoes only the turns after it', () => {
  const branches = new Branches();
  const last = 250_000;
  for (let n = 1; n <= last; n++)
    branches.add({ uuid: `${n}`, parent: n === 1 ? null : `${n - 1}` }, 'prompt', n);
  branches.add({ uuid: 'again', parent: `${last - 2}` }, 'prompt', last + 1);
  expect(branches.changes(last + 1)).toEqual([
    { from: last - 1, to: last - 1, undone: true },
    { from: last, to: last, undone: true },
  ]);
});
