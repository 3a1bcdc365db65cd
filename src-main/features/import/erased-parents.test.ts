import { expect, test } from 'vitest';
import { erase } from '../../archive/erasure/erase.ts';
import { Bench, MINUTE } from './testing/bench.ts';

test('a later fork of a deleted chat gets none of its turns, not even those that were never read', async () => {
  using bench = new Bench();
  const parent = bench.claudeSession().turn('Read', 'A');
  await bench.import();
  erase(bench.db, { chats: [bench.chat('claude-code', parent.id)!.id] });
  parent.resume().turn('Never read', 'B');
  const fork = parent.fork(bench.home, { at: Date.now() + MINUTE }).turn('Own', 'C');
  expect((await bench.import()).texts('claude-code', fork.id)).toEqual(['Own', 'C']);
});

test("an erased prompt does not return as a fork's title that is written after its turns", async () => {
  using bench = new Bench();
  const parent = bench.claudeSession().turn('The code is quillon', 'A');
  await bench.import();
  erase(bench.db, { messages: [bench.chat('claude-code', parent.id)!.messages[0]!.id] });
  const fork = parent.fork(bench.home).turn('Sort the invoices', 'B');
  await bench.import();
  fork.append([{ type: 'custom-title', customTitle: 'The code is quillon (Branch)', sessionId: fork.id }]);
  expect((await bench.import()).chat('claude-code', fork.id)!.title).toBe('Sort the invoices');
});
