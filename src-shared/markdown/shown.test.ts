import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { shownLine, shownNodes, shownText } from './shown.ts';

const line = (text) => shownLine(text, 'assistant');

test.each([
  'pkg/__init__.py, src/__tests__/a.ts, __name__ and _private_',
  String.raw`C:\Users\dev\.config\_cache, \\server\share and ^\d+\.\*$`,
  'src/**/*.ts and lib/**/*.js',
  '**/*.ts, **/*.js',
  '**/node_modules/** and **/dist/**',
  '*.test.* or *.spec.*',
  'test_*.py, build-*.log and */*',
  '2*3*4 and a**b**c',
  'f(*args, **kwargs), /* this */ and /** that */',
  'handlers[name](event) and grid[0][1](x)',
  'Write &amp; for &, and &lt; for <',
  'Vec<std::string> and <https://example.com>',
  'https://example.com/a%20b/__init__',
  '[error]: timeout',
])('%s is shown as it was written', (text) => {
  expect(line(text)).toBe(text);
});

test.each([
  ['**Bold**, *slanted*, ***both***, ~~gone~~ and `code`', 'Bold, slanted, both, gone and code'],
  [
    '**yes**/**no**, **/api/users**, **src/**, **.env** and (**this**).',
    'yes/no, /api/users, src/, .env and (this).',
  ],
  ['**Match src/**/*.ts and *.js now**', 'Match src/**/*.ts and *.js now'],
  ['a\n=\nb + c\n-\nd', 'a = b + c - d'],
  ['[docs](https://example.com "The manual")', 'docs (The manual)'],
  ['```done\n```', 'done'],
  ['这是**重点**内容', '这是重点内容'],
  ['## Plan\n\n> See [the docs](https://example.com)\n\n- [x] One\n- Two', 'Plan See the docs One · Two'],
  ['[app/x[id].ts](app/page.ts) and [](https://example.com)', 'app/x[id].ts and https://example.com'],
  ['```sh\n# **kept**\n```', '# **kept**'],
  ['```ts src/retry.ts\nretry()\n```', 'ts src/retry.ts retry()'],
])('markup is hidden in %j', (text, shown) => {
  expect(line(text)).toBe(shown);
});

test.each([
  ['| `a | b` | last |', 'a | b · last'],
  ['| `a \\| b` | last |', 'a | b · last'],
  ['| one | two | three | four |', 'one · two | three | four'],
  ['one ` | two', 'one ` · two'],
])('the row %s keeps all its cells', (row, shown) => {
  const table = ['| A | B |', '|---|---|', row];
  expect(line(table.join('\n'))).toBe(`A · B · ${shown}`);
  expect(line(table.map((each) => `> ${each}`).join('\r\n'))).toBe(`A · B · ${shown}`);
});

test('an empty block of code in a prompt ends at its fence', () => {
  expect(shownText('```\n```\nAfter', 'typed')).toBe('\nAfter\n');
});

test('the items of a list keep their numbers', () => {
  expect(shownNodes('3. a\n7. b', 'markdown')).toMatchObject([
    { children: [{ properties: { value: '3' } }, { properties: { value: '7' } }, { value: '\n' }] },
  ]);
});

test('text that is nested too deeply to draw is shown as it is', () => {
  for (const text of [`${'>'.repeat(5000)} deep`, `${'- '.repeat(5000)}deep`]) expect(line(text)).toBe(text);
});

test('no word vanishes, whatever signs are around it', () => {
  const signs = [
    '*',
    '**',
    '_',
    '`',
    '|',
    '\\',
    '~~',
    '[',
    '] ',
    '<',
    '>',
    '&',
    ';',
    '#',
    '- ',
    ' ',
    '\n',
    '\n\n',
  ];
  const pieces = fc.array(fc.constantFrom('wörd', '\n|a|b|\n|-|-|\n', ...signs), {
    maxLength: 40,
    size: 'max',
  });
  const words = (text) => text.split('wörd').length;
  return fc.assert(
    fc.property(pieces, fc.constantFrom('markdown', 'typed', 'source'), (parts, form) => {
      const text = parts.join('');
      expect(words(shownText(text, form))).toBe(words(text));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
