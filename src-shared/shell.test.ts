import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote } from './shell.ts';

test.skipIf(process.platform === 'win32')('sh receives any quoted words unchanged', async () => {
  const awkward = fc.string({ unit: fc.constantFrom(...Array.from('a \n\'"\\$`!*?~#;&|<>(){}é')) });
  const words = await fc.sample(awkward, { seed: 1, numRuns: 300 });
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map((word) => quote(word)).join(' ')}`], {
    encoding: 'utf8',
  });
  expect(printed.split('\0').slice(0, -1)).toEqual(words);
});

test.each([
  ['fish', String.raw`it's a\b`, String.raw`'it\'s a\\b'`],
  ['powershell', String.raw`C:\it's $HOME’s`, String.raw`'C:\it''s $HOME’’s'`],
  ['cmd', String.raw`C:\a & %PATH%`, String.raw`"C:\a & "^%"PATH"^%""`],
])('%s gets its own quoting', (shell, word, quoted) => {
  expect(quote(word, shell)).toBe(quoted);
});
