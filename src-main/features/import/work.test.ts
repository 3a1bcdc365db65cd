import { describe, expect, test } from 'vitest';
import { AGENT_IDS } from '#shared/model.ts';
import { agents } from '../../agents/registry.ts';
import { eraseKeptWork } from '../../archive/erasure/kept-work.ts';
import { commitPieces } from './commit.ts';
import { createParser } from './parser/parser.ts';
import { unpack } from './protocol.ts';
import { configure, currentScopes } from './settings.ts';
import { Bench, recording, RECORDINGS } from './testing/bench.ts';
import { ClaudeScript } from './testing/claude-script.ts';

const keeping = (bench: Bench, keep: string) => (configure(bench.db, { agents: AGENT_IDS, keep }), bench);
const stepsOf = (bench: Bench, agent: string, id: string) =>
  bench.chat(agent, id).messages.flatMap(({ steps = [] }) => steps.map(({ kept: _kept, ...step }) => step));

function claudeAtWork(bench: Bench) {
  const session = bench.claudeSession();
  new ClaudeScript(session)
    .user('Fix the build')
    .fail('npm test', 'Running\nTypeError: queue is undefined')
    .call('Read', { file_path: `${session.cwd}/a.ts` })
    .result({ content: 'what was only read' })
    .edit('a.ts', 'let queue;', 'let queue = [];')
    .edit('.env', 'A=1', 'A=2')
    .call('Edit', { file_path: 'b.ts', old_string: 'x', new_string: 'y' })
    .error('<tool_use_error>String to replace not found: x')
    .call('Bash', { command: 'rm -r /' })
    .refuse('')
    .call('Bash', { command: 'npm run dev' })
    .result({ content: 'Command running in background with ID: b1' })
    .run('git commit -am "Start the queue"', '[main 1a2b3c4] Start the queue\n output of what worked')
    .reply('Fixed');
  return session;
}

const FACTS = [
  { kind: 'command', detail: 'npm test', outcome: 'failed' },
  { kind: 'read', detail: 'a.ts', outcome: 'ok' },
  { kind: 'edit', detail: 'a.ts', outcome: 'ok' },
  { kind: 'edit', detail: '.env', outcome: 'ok' },
  { kind: 'other', detail: 'Edit not made: b.ts', outcome: 'failed' },
  { kind: 'other', detail: 'Command refused: rm -r /', outcome: 'refused' },
  { kind: 'command', detail: 'npm run dev' },
  {
    kind: 'command',
    detail: 'git commit -am "Start the queue"',
    outcome: 'ok',
    commits: [{ hash: '1a2b3c4', subject: 'Start the queue', branch: 'main' }],
  },
];
const WITH_WORK = FACTS.with(0, { ...FACTS[0], error: 'TypeError: queue is undefined' }).with(2, {
  ...FACTS[2],
  diff: '-let queue;\n+let queue = [];',
});

describe('Claude Code', () => {
  test('by default a step has its outcome and its commits, and no output', async () => {
    using bench = new Bench();
    const { id } = claudeAtWork(bench);
    expect(stepsOf(await bench.import(), 'claude-code', id)).toEqual(FACTS);
    expect(bench.texts('claude-code', id)[1]).toMatch(/^Ran 3 commands, 1 failed · edited a.ts, .env · /);
  });

  test('switching on reads the sessions again, and switching off takes nothing away', async () => {
    using bench = new Bench();
    const session = claudeAtWork(bench);
    const ids = () => bench.chat('claude-code', session.id).messages.map(({ id }) => id);
    await bench.import();
    const before = ids();
    expect(stepsOf(await keeping(bench, 'work').import(), 'claude-code', session.id)).toEqual(WITH_WORK);
    expect(ids()).toEqual(before);

    new ClaudeScript(session).user('More').fail('make', 'error: later').reply('No');
    expect(stepsOf(await keeping(bench, 'conversation').import('again'), 'claude-code', session.id)).toEqual([
      ...WITH_WORK,
      { kind: 'command', detail: 'make', outcome: 'failed' },
    ]);
    await keeping(bench, 'work').import();
    expect(bench.db.value('SELECT max(version) FROM messages')).toBe(0);
  });

  test('erased work stays out while the choice stands, and returns only when it is made anew', async () => {
    using bench = keeping(new Bench(), 'work');
    const { id } = claudeAtWork(bench);
    await bench.import();
    expect(bench.db.transaction(() => eraseKeptWork(bench.db, 'claude-code'))).toBe(2);
    expect(stepsOf(await keeping(bench, 'work').import('again'), 'claude-code', id)).toEqual(FACTS);
    await keeping(keeping(bench, 'conversation'), 'work').import();
    expect(stepsOf(bench, 'claude-code', id)).toEqual(WITH_WORK);
  });

  test('what was being read when the choice was switched off is not stored', async () => {
    using bench = keeping(new Bench(), 'work');
    const { id } = claudeAtWork(bench);
    const { roots, keepsWorkSince } = {
      ...currentScopes(bench.db)['claude-code'],
      roots: [bench.roots['claude-code']],
    };
    const parser = createParser(agents);
    const [session] = parser.list({ agent: 'claude-code', roots }).changed;
    const pieces = await parser.read({
      jobs: [{ session, roots, since: 0, quietSince: 0, keepsWorkSince }],
      rules: [],
    });
    keeping(bench, 'conversation');
    bench.db.transaction(() => commitPieces(bench.db, pieces.map(unpack), currentScopes(bench.db)));
    expect(stepsOf(await bench.import(), 'claude-code', id)).toEqual(FACTS);
  });

  test('a file that is written over keeps only what changed', async () => {
    using bench = keeping(new Bench(), 'work');
    const session = bench.claudeSession();
    new ClaudeScript(session)
      .user('Go')
      .call('Write', { file_path: 'a.ts', content: 'one\nTWO' })
      .result({ toolUseResult: { structuredPatch: [{ lines: [' one', '-two', '+TWO'] }] } })
      .reply('Done');
    expect(stepsOf(await bench.import(), 'claude-code', session.id)[0].diff).toBe(' one\n-two\n+TWO');
  });
});

describe('Codex', () => {
  const exited = (code: number, text: string) =>
    `Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOriginal token count: 9\nOutput:\n${text}`;
  function turn(bench: Bench) {
    const thread = bench.codexThread().event('task_started', { turn_id: crypto.randomUUID() });
    thread.event('user_message', { message: 'Go' });
    let calls = 0;
    function call(name: string, input: object, output: string) {
      const id = `call_${++calls}`;
      thread.append('response_item', {
        type: 'function_call',
        name,
        arguments: JSON.stringify(input),
        call_id: id,
      });
      thread.append('response_item', { type: 'function_call_output', call_id: id, output });
    }
    async function steps() {
      thread.event('task_complete');
      return stepsOf(await bench.import(), 'codex', thread.id);
    }
    return { thread, call, steps };
  }

  test.each([
    [exited(0, 'error: only a word'), 'ok'],
    [exited(2, 'error: it broke'), 'failed'],
    [`Command: bash -lc 'echo Output:'\n${exited(2, 'error: it broke')}`, 'failed'],
    ['Exit code: 1\nWall time: 0 seconds\nOutput:\nerror: it broke', 'failed'],
    [JSON.stringify({ output: 'error: it broke', metadata: { exit_code: 1 } }), 'failed'],
    ['exec command rejected by user', 'refused'],
    ['Something else', undefined],
  ])('the output %j tells an outcome', async (output, outcome) => {
    using bench = keeping(new Bench(), 'work');
    const { call, steps } = turn(bench);
    call('exec_command', { cmd: 'make' }, output);
    const [step] = await steps();
    expect([step.outcome, step.error]).toEqual([
      outcome,
      outcome === 'failed' ? 'error: it broke' : undefined,
    ]);
  });

  test('a command that outlasts its call gets its end, also after a remark', async () => {
    using bench = keeping(new Bench(), 'work');
    const { thread, call, steps } = turn(bench);
    const running =
      'Chunk ID: a1\nWall time: 1 seconds\nProcess running with session ID 7\nOutput:\nerror: first\n';
    call('exec_command', { cmd: 'make' }, running);
    thread.event('agent_message', { message: 'Waiting' });
    call('write_stdin', { session_id: 7 }, exited(1, 'error: second'));
    expect((await steps())[0]).toMatchObject({ outcome: 'failed', error: 'error: first\nerror: second' });
    expect(bench.texts('codex', thread.id)[1]).toBe('Ran 1 command, 1 failed');
  });

  test('each file of a patch gets its own diff, unless the patch failed', async () => {
    using bench = keeping(new Bench(), 'work');
    const { call, steps } = turn(bench);
    const input =
      '*** Begin Patch\n*** Update File: a.py\n@@ def f\n-a\n+b\n*** Add File: .env\n+A=1\n*** End Patch';
    call('apply_patch', { input }, 'Success. Updated the following files:');
    call('apply_patch', { input }, 'apply_patch verification failed: no such lines');
    expect((await steps()).map(({ outcome, diff }) => [outcome, diff])).toEqual([
      ['ok', '-a\n+b'],
      ['ok', undefined],
      ['failed', undefined],
      ['failed', undefined],
    ]);
  });

  test('an item tells its own outcome and what it made', async () => {
    using bench = keeping(new Bench(), 'work');
    const { thread, steps } = turn(bench);
    for (const [id, status, output, code] of [
      ['a', 'completed', '[main 1a2b3c4] One', 0],
      ['b', 'failed', 'fatal: no', 128],
    ]) {
      const item = { type: 'CommandExecution', id, command: ['git', 'commit'], source: 'agent', status };
      thread.event('item_completed', { item: { ...item, aggregated_output: output, exit_code: code } });
    }
    expect(await steps()).toMatchObject([
      { commits: [{ hash: '1a2b3c4' }] },
      { outcome: 'failed', error: 'fatal: no' },
    ]);
  });
});

test('of the recordings, keeping work adds diffs and errors and no other output', async () => {
  using bench = keeping(new Bench(), 'work');
  for (const each of RECORDINGS) bench.add(each);
  const all = JSON.stringify((await bench.import()).snapshot());
  expect(all).not.toMatch(/OUT_[A-Z\d]+_MARK/);
  const withDiffs = bench.snapshot().filter(({ messages }) => JSON.stringify(messages).includes('"diff":'));
  expect(new Set(withDiffs.map(({ source }) => source))).toEqual(
    new Set(RECORDINGS.map(({ agent }) => agent)),
  );
  for (const scenario of ['tools-code-mode', 'tools-direct', 'v0.63-exec-resume']) {
    const steps = stepsOf(bench, 'codex', recording(scenario).sessionId);
    expect(steps.filter(({ kind, outcome }) => kind !== 'other' && !outcome)).toEqual([]);
    expect(steps.find(({ kind }) => kind === 'edit').diff).toContain('PATCH_BODY_MARK');
  }
});
