import { once } from 'node:events';
import path from 'node:path';
import { Computer } from '#testing/computer.ts';
import type { Bench } from './bench.ts';
import { median, row, timed, timeEach } from './timing.ts';

async function needleHits({ computer, history }: Bench, from: number, to: number) {
  const searches = history.needles
    .slice(from, to)
    .map(({ word }) => computer.call('search.find', { query: word }));
  return (await Promise.all(searches)).flatMap(({ hits }) => hits);
}

export async function erasing(bench: Bench): Promise<void> {
  const { computer, history, bareNode } = bench;
  const [first = 0, ...later] = await timeEach(await needleHits(bench, 0, 8), ({ messageId }) =>
    computer.call('erasure.erase', { messages: [messageId] }),
  );
  row('Erase a message, the first in a host', first, bareNode);
  row('Erase a message', median(later), bareNode);
  const text = history.needles.at(-1)?.word ?? '';
  row('Remove everywhere', await timed(() => computer.call('erasure.forget', { text })), bareNode);
}

export async function continuing(bench: Bench): Promise<void> {
  const { computer, bareNode } = bench;
  const times = await timeEach(await needleHits(bench, -6, -1), ({ chatId, source }) =>
    computer.run([
      'continue',
      chatId,
      '--in',
      source === 'codex' ? 'claude-code' : 'codex',
      '--no-launch',
      '--folder',
      computer.home,
    ]),
  );
  row('Continue in the other agent', median(times), bareNode);
}

export async function copying({ computer, parseOnly }: Bench): Promise<void> {
  row(
    'Export everything',
    await timed(() => once(computer.start(['export', '--format', 'jsonl']).stdout.resume(), 'end')),
    parseOnly,
  );
  const file = path.join(computer.home, 'bench.backup');
  const secret = { input: 'a passphrase for the benchmark' };
  row('Back up', await timed(() => computer.run(['backup', file], secret)), parseOnly);
  await using other = new Computer();
  row(
    'Restore on a new computer',
    await timed(() => other.run(['restore', file, '--yes'], secret)),
    parseOnly,
  );
}
