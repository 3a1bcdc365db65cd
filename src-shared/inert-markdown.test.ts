import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { inertMarkdown } from './inert-markdown.ts';

const viewer = new MarkdownIt({ html: true });

function expectInert(text) {
  const html = viewer.render(`${inertMarkdown(text)}\n\n## Next\n\n[chart]: https://example.com/a.png`);
  expect(html).not.toMatch(/<(style|name|img|script|!--)/);
  expect(html).toContain('<h2>Next</h2>');
}

test.for([
  '<style>body { display: none }',
  'pkg/<name> and <!-- a comment',
  'A lone ` then <img src=x onerror=alert(1)>',
  'Escaped \\`<script>\\`',
  '![chart](https://example.com/a.png)',
  '```ts\nnever closed',
  '````\n```\nstill open',
  '- item\n  ```\n  code\n<script>',
  '```\r\ncode\r\n```\r\n<script>',
  'No fence follows\n    ```\n    <img src=x>',
  'Code `over\ntwo` <img src=x> `lines`',
  '| `a | <img src=x> ` |\n|-|-|',
  '[a](`) ![chart] `',
])('a Markdown viewer runs nothing of %j, and shows the message after it', expectInert);

test('nor of any other mixture of code, lists, tables and tags', () => {
  const signs = [
    '`',
    '```',
    '~~~',
    '\\',
    '|',
    '|-|-|',
    '- ',
    '> ',
    ' ',
    '    ',
    '\n',
    '\n',
    '[a](',
    ')',
    'a',
  ];
  const piece = fc.constantFrom('<img src=x>', '<script>', '![chart]', ...signs);
  const text = fc.array(piece, { maxLength: 20, size: 'max' }).map((pieces) => pieces.join(''));
  return fc.assert(fc.property(text, expectInert), { seed: 1, numRuns: 2000 });
});

test.for([
  'Use `Vec<String>` when a < b!',
  '```html\n<p>![x](y)</p>\n```',
  '1. Run\n   ~~~\n   cat <in\n   ~~~',
])('code and plain prose are left as they are: %j', (text) => expect(inertMarkdown(text)).toBe(text));
