import { expect, test } from 'vitest';
import { foldedPart } from './folding.ts';
import { promptsOf, rowsOf } from './rows.ts';

const layoutOf = (roles) => ({ roles, keys: Array.from(roles, (_, index) => index + 1) });
const shown = (roles, view = {}) =>
  rowsOf(layoutOf(roles), { brief: false, unfolded: new Map(), ...view }).map(({ key }) => key);

test('a run of undone messages is one row until it is unfolded', () => {
  expect(shown('uaUTAua')).toEqual([1, 2, -3, 6, 7]);
  expect(shown('uaUTAua', { unfolded: new Map([[-3, true]]) })).toEqual([1, 2, -3, 3, 4, 5, 6, 7]);
});

test('the brief view keeps each prompt and the last remark that still stands after it', () => {
  expect(shown('uatatuutaUAuat', { brief: true })).toEqual([1, 4, 6, 7, 9, 12, 13]);
});

test('a message that was searched for shows, whatever would hide it', () => {
  expect(shown('uata', { brief: true, revealed: 3 })).toEqual([1, 3, 4]);
  expect(shown('uaUA', { brief: true, revealed: 4 })).toEqual([1, 2, -3, 3, 4]);
});

test('the agent is named once for each reply', () => {
  const rows = rowsOf(layoutOf('utaauua'), { brief: false, unfolded: new Map() });
  expect(rows.filter(({ opensReply }) => opensReply).map(({ key }) => key)).toEqual([2, 7]);
});

test('the outline leaves out undone prompts', () => {
  expect(promptsOf(layoutOf('uaUAua'))).toEqual([1, 5]);
});

test('a paste is folded only when that saves room, and an answer only when it is huge', () => {
  const lines = (amount) => Array.from({ length: amount }, (_, index) => `line ${index}`).join('\n');
  expect(foldedPart(lines(12), 'user')).toBeUndefined();
  expect(foldedPart(lines(60), 'user')).toBe(lines(10));
  expect(foldedPart('x'.repeat(5000), 'user')).toHaveLength(900);
  expect(foldedPart(lines(60), 'assistant')).toBeUndefined();
  expect(foldedPart(lines(600), 'assistant')).toBe(lines(100));
});
