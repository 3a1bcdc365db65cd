import fs from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Bench, HOUR, recorded, recording } from './testing/bench.ts';
import { ClaudeScript } from './testing/claude-script.ts';

const MB = 1024 * 1024;

describe('damage', () => {
  test.each(['tools_multi_turn', 'version_2_0', 'tools-direct', 'v0.130-everything', 'v0.25-bare'])(
    'in %s, a torn line loses that record and no other',
    async (scenario) => {
      const sample = recording(scenario);
      const lines = recorded(sample.agent, sample.files[0]!).toString().split('\n');
      const textsWith = async (content: string) => {
        using bench = await new Bench().add(sample, () => content).import();
        return {
          texts: bench.texts(sample.agent, sample.sessionId),
          problems: bench.health(sample.agent).problems,
        };
      };
      const tear = fc.record({
        index: fc.integer({ min: 1, max: lines.length - 3 }),
        kept: fc.integer({ min: 5, max: 95 }),
        after: fc.constantFrom('', '\0'.repeat(300), '\n'),
      });
      const property = fc.asyncProperty(tear, async ({ index, kept, after }) => {
        const line = lines[index]!;
        const torn = line.slice(0, (line.length * kept) / 100) + after + lines[index + 1];
        const damaged = await textsWith(lines.toSpliced(index, 2, torn).join('\n'));
        expect(damaged.texts).toEqual((await textsWith(lines.toSpliced(index, 1).join('\n'))).texts);
      });
      await fc.assert(property, { seed: 3, numRuns: Number(process.env.PROPERTY_RUNS ?? 15) });
    },
  );

  test('what was lost is counted and named', async () => {
    using bench = new Bench();
    const session = bench.claudeSession().turn('One', 'A');
    fs.appendFileSync(session.file, '{"parentUuid":"x","type":"us');
    session.turn('Two', 'B').append([{ type: 'new-bookkeeping' }]);
    await bench.import();
    expect(bench.texts('claude-code', session.id)).toEqual(['One', 'A', 'Two', 'B']);
    expect(bench.health('claude-code')).toMatchObject({
      unknownRecords: 1,
      problems: [
        {
          path: session.file,
          kind: 'damaged',
          cause: expect.stringContaining('1 damaged record, on line 3'),
        },
      ],
    });
  });

  test('a conversation that yields nothing is reported as a possible new format', async () => {
    using bench = new Bench();
    bench.codexThread().event('human_said', { text: 'Hello' });
    bench.add(recording('named-but-empty')).add(recording('shell-command-only'));
    await bench.import();
    expect(bench.health('codex')).toMatchObject({
      unreadable: 1,
      skipped: { empty: 2 },
      problems: [{ kind: 'new-format' }],
    });
  });

  test('so is a finished turn whose prompt was not understood, but not one that a teammate began', async () => {
    using bench = new Bench();
    bench
      .codexThread()
      .event('task_started')
      .event('agent_message', { message: 'Hello' })
      .event('task_complete');
    bench.codexThread().event('task_started').event('novel', { words: 'Hello' }).event('task_complete');
    const session = bench.claudeSession();
    new ClaudeScript(session).turn('<teammate-message teammate_id="lead">Test it', 'Tested');
    await bench.import();
    expect(bench.health('codex').problems).toMatchObject([{ kind: 'new-format' }, { kind: 'new-format' }]);
    expect(bench.health('claude-code')).toMatchObject({ skipped: { empty: 1 }, problems: [] });
  });

  test('a broken archive and a link loop stop nothing else, and the archive is not tried again at once', async () => {
    const compressed = recording('compressed');
    using bench = new Bench().add(compressed, () => 'not zstd').add(recording('steer'));
    fs.symlinkSync('..', `${bench.roots.codex}/sessions/2027/up`);
    fs.symlinkSync('self', `${bench.roots.codex}/sessions/self`);
    await (await bench.import()).import();
    expect(bench.health('codex')).toMatchObject({
      found: 2,
      imported: 1,
      unreadable: 1,
      waiting: 0,
      problems: [
        { cause: expect.stringContaining('link') },
        { kind: 'unreadable', path: expect.stringMatching(/zst$/) },
      ],
    });
    expect(bench.db.value('SELECT max(failures) FROM sources')).toBe(1);

    await bench.add(compressed).import('retry');
    expect(bench.health('codex')).toMatchObject({
      imported: 2,
      problems: [{ cause: expect.stringContaining('link') }],
    });
  });
});

describe('size', () => {
  const image = (megabytes: number) => ({ type: 'image', source: { data: 'A'.repeat(megabytes * MB) } });
  const ask = (content: unknown) => ({ type: 'user', message: { role: 'user', content } });

  test('the text around images is kept, however large they are', async () => {
    using bench = new Bench();
    const session = bench.claudeSession();
    const content = [
      { type: 'text', text: 'Before' },
      image(40),
      image(40),
      { type: 'text', text: 'after "é"' },
    ];
    session.append([session.record(ask(content))]).turn('Next', 'Done');
    await bench.import();
    expect(bench.texts('claude-code', session.id)).toEqual([
      'Before\nafter "é"\n\n[2 images attached]',
      'Next',
      'Done',
    ]);
    expect(bench.health('claude-code').problems).toEqual([]);
  });

  test('a huge prompt keeps its beginning and says exactly how much is left out', async () => {
    using bench = new Bench();
    const huge = 'Größe "😀"\n\u0001 '.repeat(MB / 2);
    const thread = bench.codexThread().turn(huge, 'Read it');
    const [text] = (await bench.import()).texts('codex', thread.id)!;
    const [, kept, leftOut] = /^([^]*)\n\n\[([\d,]+) more characters left out\]$/.exec(text!)!;
    expect(huge.startsWith(kept!)).toBe(true);
    expect(kept!.length + Number(leftOut!.replaceAll(',', ''))).toBe(huge.length);
  });

  test('a record glued to a torn image is salvaged', async () => {
    using bench = new Bench();
    const session = bench.claudeSession().turn('One', 'A');
    fs.appendFileSync(session.file, JSON.stringify(session.record(ask([image(10)]))).slice(0, 9 * MB));
    session.turn('Two', 'B');
    expect((await bench.import()).texts('claude-code', session.id)).toEqual(['One', 'A', 'Two', 'B']);
  });

  test('a record past the limit is skipped and reported', async () => {
    using bench = new Bench();
    const session = bench.claudeSession().turn('One', 'A');
    const blocks = Array.from({ length: 70 * 256 }, () => ({ type: 'text', text: 'x'.repeat(4096) }));
    session.append([session.record(ask(blocks))]).turn('Two', 'B');
    await bench.import();
    expect(bench.texts('claude-code', session.id)).toEqual(['One', 'A', 'Two', 'B']);
    expect(bench.health('claude-code').problems).toMatchObject([
      { kind: 'too-large', cause: expect.stringContaining('64 MB') },
    ]);
  });

  test.each([
    ['20 million empty blocks', () => `[${'{},'.repeat(20e6)}{}]`],
    ['a million, in a line short enough to be parsed whole', () => `[${'{},'.repeat(1e6)}{}]`],
    ['lists within lists', () => '['.repeat(5000) + ']'.repeat(5000)],
  ])('a record of %s is refused by its line, also after a restart', async (_name, content) => {
    using bench = new Bench();
    const session = bench.claudeSession().turn('One', 'A');
    await bench.import();
    const record = JSON.stringify(session.record(ask('CONTENT')));
    fs.appendFileSync(session.file, `${record.replace('"CONTENT"', content())}\n`);
    session.turn('Two', 'B');
    expect((await bench.restart().import()).texts('claude-code', session.id)).toEqual([
      'One',
      'A',
      'Two',
      'B',
    ]);
    expect(bench.health('claude-code').problems).toMatchObject([
      { kind: 'too-large', cause: expect.stringMatching(/250,000 values.*nesting, on line 3\./) },
    ]);
  });

  test('brackets and commas inside a text count for nothing', async () => {
    using bench = new Bench();
    const session = bench.claudeSession().turn(`\\${'"{[,'.repeat(300_000)}\\`, 'A');
    expect((await bench.import()).texts('claude-code', session.id)).toHaveLength(2);
  });

  test('a run of tools loses no step, and goes on in another line when it is huge', async () => {
    using bench = new Bench();
    const session = bench.claudeSession();
    const content = [{ type: 'tool_use', name: 'Bash', input: { command: 'ls' } }];
    const calls = Array.from({ length: 10_600 }, () => ({ type: 'assistant', message: { content } }));
    session.append([ask('Go'), ...calls].map((fields) => session.record(fields))).turn('Two', 'B');
    expect((await bench.import()).texts('claude-code', session.id)?.slice(1, 3)).toEqual([
      'Ran 10000 commands',
      'Ran 600 commands',
    ]);
  });

  test('a rewind to the start of a session that came in many pieces undoes all of them', async () => {
    using bench = new Bench();
    const session = bench.claudeSession({ at: Date.now() - 2 * HOUR });
    for (let turn = 0; turn < 300; turn++) session.turn(`Step ${turn}`, 'Passed. '.repeat(400));
    session.append([{ ...session.record(ask('Start over')), parentUuid: null }]).turn('Go', 'Gone');
    const live = (await bench.import())
      .chat('claude-code', session.id)!
      .messages.filter(({ undone }) => !undone);
    expect(live.map(({ text }) => text)).toEqual(['Start over', 'Go', 'Gone']);
  });
});
