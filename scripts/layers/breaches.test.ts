import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { breachesIn } from './breaches.ts';

/** Checks a tree in which each first file imports the second. */
async function check(imports: [string, string][], statement = (file) => `import { a } from '${file}'; a();`) {
  using root = scratchFolder();
  for (const file of imports.flat()) {
    fs.mkdirSync(path.dirname(path.join(root.path, file)), { recursive: true });
    fs.writeFileSync(path.join(root.path, file), 'export const a = () => {};\n');
  }
  for (const [from, to] of imports) {
    fs.writeFileSync(path.join(root.path, from), statement(path.posix.relative(path.dirname(from), to)));
  }
  return await breachesIn(root.path);
}

test.each([
  (file) => `import { a } from '${file}'; a();`,
  (file) => `import type { A } from '${file}'; let a: A;`,
  (file) => `export type * from '${file}';`,
  (file) => `type A = typeof import('${file}');`,
  (file) => `await import('${file}');`,
])('a later layer cannot be imported, in any form (%#)', async (statement) => {
  expect(await check([['text/words/a.ts', 'app/cli/b.ts']], statement)).toEqual([
    'text/words/a.ts imports app/cli/b.ts: text comes before app',
  ]);
});

test('agents cannot import the archive, and no folder stands outside the layers', async () => {
  expect(await check([['agents/codex/a.ts', 'archive/chats/b.ts']])).toHaveLength(1);
  expect(await check([['app/cli/a.ts', 'helpers/misc/b.ts']])).toHaveLength(1);
});

test('a cycle between folders is found, though no file is in one and it passes through a subfolder', async () => {
  const breaches = await check([
    ['features/search/a.ts', 'features/sync/stores/b.ts'],
    ['features/sync/c.ts', 'features/notes/d.ts'],
    ['features/notes/e.ts', 'features/search/f.ts'],
  ]);
  expect(breaches).toEqual(Array(3).fill(expect.stringContaining('form a cycle')));
});

test('earlier layers may be imported, and tests may import anything', async () => {
  const breaches = await check([
    ['features/search/a.ts', 'archive/chats/b.ts'],
    ['features/search/c.ts', 'features/sync/d.ts'],
    ['text/words/a.test.ts', 'app/cli/e.ts'],
    ['text/words/testing/f.ts', 'app/cli/e.ts'],
  ]);
  expect(breaches).toEqual([]);
});
