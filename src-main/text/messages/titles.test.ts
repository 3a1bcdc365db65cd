import { expect, test } from 'vitest';
import { goesWith } from './titles.ts';

const ERASED = [{ text: 'Oops, that was the router password for the Lisbon office' }];

test.each([
  ['Q3 audit: the one that finance needs', 'user', true, false],
  ['Q3 audit: the one that finance needs', null, true, false],
  ['Q3 audit: the one that finance needs', 'agent', false, false],
  ['Network access', 'agent', true, true],
  ['Lisbon router access', 'agent', false, true],
  ['Lisbon router access', null, false, true],
  ['Lisbon router access', 'user', true, false],
  ['The Router Password…', 'user', false, true],
] as const)('"%s" by %s, with the first prompt %s: goes %s', (text, origin, withFirstPrompt, goes) => {
  expect(goesWith({ text, origin }, ERASED, withFirstPrompt)).toBe(goes);
});
