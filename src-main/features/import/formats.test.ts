import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { Bench } from './testing/bench.ts';

// Records that the agents can write and the recordings lack.

const FIVE_MB = 'word '.repeat(1024 * 1024);
const text = (words: string) => ({ type: 'text', text: words });
const user = (content: unknown, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more });
const assistant = (stop: string, ...content: object[]) => ({
  message: { role: 'assistant', content, stop_reason: stop },
  type: 'assistant',
});
const done = assistant('end_turn', text('Done'));

async function claudeTexts(...records: object[]) {
  using bench = new Bench();
  const session = bench.claudeSession();
  session.append(records.map((record) => session.record(record)));
  return (await bench.import()).texts('claude-code', session.id);
}

describe('Claude Code', () => {
  test("words typed into a dialog are kept, and a tool's own answers are not", async () => {
    const call = (id: string, name: string, input = {}) =>
      assistant('tool_use', { type: 'tool_use', id, name, input });
    const result = (id: string, failed: boolean, more: object) =>
      user([{ type: 'tool_result', content: 'Output', is_error: failed, tool_use_id: id }], more);
    expect(
      await claudeTexts(
        user('Go'),
        call('a', 'AskUserQuestion'),
        result('a', false, { toolUseResult: { questions: [], answers: { Store: 'SQLite', When: 'Now' } } }),
        call('b', 'Bash', { command: 'rm log' }),
        result('b', true, { userFeedback: 'Keep it' }),
        call('c', 'mcp__quiz__fetch'),
        result('c', false, { toolUseResult: { answers: { One: 'Output' } } }),
        done,
      ),
    ).toEqual([
      'Go',
      'Used AskUserQuestion',
      'Asked: Store',
      'SQLite',
      'Asked: When',
      'Now',
      '1 call not carried out',
      'Keep it',
      'Used quiz.fetch',
      'Done',
    ]);
  });

  test('a huge selection in the editor does not bury the request', async () => {
    const prompt = user([text(`<ide_selection>${FIVE_MB}</ide_selection>`), text('Explain')]);
    expect(await claudeTexts(prompt, done)).toEqual(['Explain', 'Done']);
  });

  test('a huge paste loses its wrapper too', async () => {
    const paste = `Read: \n\n<pasted_content id="1f50">\n${FIVE_MB}\n</pasted_content id="1f50">\n`;
    expect((await claudeTexts(user(paste), done))![0]!.slice(0, 15)).toBe('Read: word word');
  });

  test('a person may type what looks like service text, and the same thing twice', async () => {
    const typed = user('<bash-input>ls', { origin: { kind: 'human' } });
    const notice = user('Plain words', { origin: { kind: 'task-notification' } });
    expect(await claudeTexts(typed, done, typed, notice, done)).toEqual([
      '<bash-input>ls',
      'Done',
      '<bash-input>ls',
      'Done',
    ]);
  });
});

describe('Codex', () => {
  test("a reviewer's remarks are left out, and its verdict is kept", async () => {
    using bench = new Bench();
    const thread = bench.codexThread().turn('One', 'Done');
    thread.event('entered_review_mode').turn('Generated', 'Looking').event('exited_review_mode');
    thread.event('agent_message', { message: 'Verdict' }).event('task_complete');
    expect((await bench.import()).texts('codex', thread.id)).toEqual(['One', 'Done', 'Verdict']);
  });

  test('an answer in a dialog follows its question, and a secret one is not kept', async () => {
    using bench = new Bench();
    const thread = bench.codexThread().event('task_started', { turn_id: randomUUID() });
    const call = (id: string, name: string, input: object) =>
      thread.append('response_item', {
        type: 'function_call',
        name,
        arguments: JSON.stringify(input),
        call_id: id,
      });
    const output = (id: string, answers: object) =>
      thread.append('response_item', {
        type: 'function_call_output',
        call_id: id,
        output: JSON.stringify({ answers }),
      });
    thread.event('user_message', { message: 'Plan it' });
    const questions = [
      { id: 'store', question: 'Where?' },
      { id: 'pin', question: 'The PIN?', isSecret: true },
    ];
    call('a', 'request_user_input', { questions });
    output('a', { pin: { answers: ['4921'] }, store: { answers: ['On disk', 'user_note: but packed'] } });
    call('b', 'exec_command', { cmd: 'cat quiz.json' });
    output('b', { store: { answers: ['Output'] } });
    thread.event('agent_message', { message: 'Done' }).event('task_complete');
    expect((await bench.import()).texts('codex', thread.id)).toEqual([
      'Plan it',
      'Used request_user_input',
      'Asked: Where?',
      'On disk\n\nbut packed',
      'Asked: The PIN?',
      '[secret removed]',
      'Ran 1 command',
      'Done',
    ]);
  });

  test('an answer that was sent as a prompt shows its question too', async () => {
    using bench = new Bench();
    const replies = JSON.stringify([{ question: 'Keep the column?', answer: 'Drop it' }]);
    const message = `<send_user_message_question_reply>\n${replies}\n</send_user_message_question_reply>`;
    const thread = bench.codexThread().event('task_started').event('user_message', { message });
    thread.event('task_complete');
    expect((await bench.import()).texts('codex', thread.id)).toEqual(['Asked: Keep the column?', 'Drop it']);
  });

  test('a header that is repeated in the middle of a turn loses none of its edits', async () => {
    using bench = new Bench();
    const turn = { turn_id: randomUUID() };
    const thread = bench.codexThread().event('task_started', turn).event('user_message', { message: 'Go' });
    thread.append('session_meta', { id: thread.id, cwd: '/home/dev/work/demo' });
    thread.event('patch_apply_end', { ...turn, changes: { 'a.ts': {} } }).event('task_complete');
    expect((await bench.import()).texts('codex', thread.id)).toEqual(['Go', 'Edited a.ts']);
  });

  test("a copy of Claude Code's session shows only what the person typed there", async () => {
    using bench = new Bench();
    const thread = bench.codexThread();
    const typed = '<command-message>triage</command-message>\n<command-name>/triage</command-name>';
    [typed, '<command-name>/model</command-name>', '<bash-notification>\nOver'].forEach((prompt, index) =>
      thread.turn(prompt, `Reply ${index}`, `external-import-turn-${index}`),
    );
    thread.turn('<bash-notification> is what it prints', 'I see');
    expect((await bench.import()).texts('codex', thread.id)).toEqual([
      '/triage',
      'Reply 0',
      'Reply 1',
      'Reply 2',
      '<bash-notification> is what it prints',
      'I see',
    ]);
  });

  test.each([
    ['a few bytes', `# Context from my IDE setup:\n${'x'.repeat(4 * 1024 * 1024 - 40)}`],
    ['megabytes', `# Context from my IDE setup:\n${'"é😀" \\n\n'.repeat(800_000)}`],
    ['nothing', '## Referenced conversation:\nA preview'],
  ])('a wrapper that is %s over the limit for a text keeps its request', async (_name, wrapper) => {
    using bench = new Bench();
    const thread = bench.codexThread().turn(`${wrapper}\n## My request for Codex:\nExplain "é"`, 'Done');
    expect((await bench.import()).texts('codex', thread.id)).toEqual(['Explain "é"', 'Done']);
  });

  test('a name in the rollout titles its own thread only', async () => {
    using bench = new Bench();
    const thread = bench.codexThread().turn('One', 'Done');
    thread.event('thread_name_updated', { thread_id: thread.id, thread_name: 'Named' });
    thread.event('thread_name_updated', { thread_id: 'a parent', thread_name: 'Other' });
    expect((await bench.import()).chat('codex', thread.id)?.title).toBe('Named');
  });

  test("a prompt that begins with the editors' heading is not taken for a wrapper", async () => {
    using bench = new Bench();
    const typed = '## Background\nSlow.\n## My request:\nFix it.';
    const thread = bench.codexThread().turn(typed, 'Done');
    expect((await bench.import()).texts('codex', thread.id)).toEqual([typed, 'Done']);
  });
});
