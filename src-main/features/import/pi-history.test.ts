import { describe, expect, test } from 'vitest';
import { toLines } from '#testing/sessions.ts';
import { Bench, HOUR, recorded, recording } from './testing/bench.ts';

/** A session that a test goes on writing. Each call is followed by an import. */
function sessionOn(bench: Bench) {
  let clock = Date.now() - HOUR;
  const write = (records: object[]) => {
    const lines = toLines(records.map((record) => ({ ...record, timestamp: new Date((clock += 1000)) })));
    bench.write('pi', 'sessions/--demo--/2027-01-02T00-00-00-000Z_other.jsonl', lines, { append: true });
  };
  write([{ cwd: '/demo', id: 'abc', version: 3, type: 'session' }]);
  return async (...records: object[]) => {
    write(records);
    return (await bench.import()).texts('pi', 'abc');
  };
}

const entry = (id: string, parentId: string | null, message: object) => ({
  type: 'message',
  id,
  parentId,
  message,
});
const turn = (name: string, after: string | null) => [
  entry(`${name}?`, after, { role: 'user', content: `${name}?` }),
  entry(name, `${name}?`, { role: 'assistant', content: [{ type: 'text', text: name }], stopReason: 'stop' }),
];

describe('a session of pi', () => {
  test.each([false, true])(
    'leaves branches, returns to them and starts new roots (restarting: %s)',
    async (restarts) => {
      using bench = new Bench();
      const append = sessionOn(bench);
      const go = (name: string, after: string | null) => (
        restarts && bench.restart(),
        append(...turn(name, after))
      );
      await go('A', null);
      await go('B', 'A');
      expect(await go('C', 'A')).toEqual(['A?', 'A', '(B?)', '(B)', 'C?', 'C']);
      expect(await go('D', 'B')).toEqual(['A?', 'A', 'B?', 'B', '(C?)', '(C)', 'D?', 'D']);
      expect((await go('E', null))!.filter((text) => !text.startsWith('('))).toEqual(['E?', 'E']);
    },
  );

  test('undoes nothing for an entry whose parent is lost', async () => {
    using bench = new Bench();
    expect(await sessionOn(bench)(...turn('A', null), ...turn('B', 'lost'))).toEqual(['A?', 'A', 'B?', 'B']);
  });

  test("counts a script's calls, and no edit that failed", async () => {
    using bench = new Bench();
    const calls = [
      { name: 'bash', arguments: { command: 'make' }, status: 'ok' },
      { name: 'edit', arguments: { path: 'a.ts' }, status: 'error' },
    ];
    const texts = await sessionOn(bench)(
      entry('1', null, { role: 'user', content: 'Go' }),
      entry('2', '1', { role: 'assistant', content: [{ type: 'toolCall', id: 'c', name: 'codemode' }] }),
      entry('3', '2', { role: 'toolResult', toolCallId: 'c', toolName: 'codemode', nestedCalls: { calls } }),
      entry('4', '3', { role: 'assistant', content: [], stopReason: 'stop' }),
    );
    expect(texts).toEqual(['Go', 'Ran 1 command · 1 call not carried out']);
  });

  test('keeps its messages when pi upgrades its file', async () => {
    const sample = recording('v0.30-resumed-by-1.11');
    const [header, ...entries] = recorded('pi', sample.file)
      .toString()
      .split('\n', 3)
      .map((line) => JSON.parse(line));
    const first = toLines([
      { ...header, version: undefined },
      ...entries.map((each) => ({ ...each, id: undefined, parentId: undefined })),
    ]);
    using bench = await new Bench().add(sample, () => first).import();
    using fresh = await new Bench().add(sample).import();
    expect(bench.texts('pi', sample.sessionId)).toHaveLength(2);
    expect((await bench.add(sample).import()).snapshot()).toEqual(fresh.snapshot());
  });
});
