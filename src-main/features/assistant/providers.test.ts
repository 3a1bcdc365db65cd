import { describe, expect, test } from 'vitest';
import { addChat } from '#testing/database.ts';
import { testAssistant } from './testing/assistant.ts';
import { cite, modelServer } from './testing/model-server.ts';
import type { Reply } from './testing/model-server.ts';

const KEY = ['test', 'key', 'q7Zp2'].join('-');
const QUESTION = 'Why did we drop Redis?';
const REDIS = ['Should we keep Redis?', 'No: evictions lost jobs.'];

const OVERFLOW = {
  anthropic: { type: 'invalid_request_error', message: 'prompt is too long: 9000 tokens > 8000 maximum' },
  'openai-compatible': {
    code: 'context_length_exceeded',
    message: "This model's maximum context length is 8000 tokens.",
  },
};

describe.each(['openai-compatible', 'anthropic'] as const)('%s', (protocol) => {
  test('an answer cites what was retrieved, and nothing else is a source', async () => {
    await using it = await testAssistant(protocol, { key: KEY });
    const chatId = addChat(it.db, 'redis', REDIS);
    it.model.script((request) => ({
      say: [`It lost jobs ${cite(request, 'evictions')} [3] [77]. See \`jobs [1]\`.`],
    }));

    const { answer } = await it.ask(QUESTION);
    expect(answer?.text).toBe('It lost jobs [1] [3] [77]. See `jobs [1]`.');
    expect(answer?.citations).toMatchObject([{ number: 1, chatId, messageId: 'redis/1' }]);
    const { headers } = it.model.requests[0]!;
    expect(headers['x-api-key'] ?? headers.authorization).toContain(KEY);
  });

  test('the model can search and read further, and cite what it finds', async () => {
    await using it = await testAssistant(protocol);
    addChat(it.db, 'queue', ['Pick a queue', 'Postgres', 'Sure?', 'Yes', 'Why?', 'One system fewer']);
    it.model.script(
      { say: [{ tool: 'search', input: { query: 'queue' } }] },
      {
        say: [
          { tool: 'read', input: { number: 3 } },
          { tool: 'erase', input: {} },
        ],
      },
      (request) => ({ say: [`Simplicity ${cite(request, 'One system fewer')}`] }),
    );

    const { answer } = await it.ask(QUESTION);
    expect(it.model.requests[1]?.raw).not.toContain('One system fewer');
    expect(answer?.citations).toMatchObject([{ messageId: 'queue/5' }]);
  });

  test('an answer streams, holds import still, and keeps its text when stopped', async () => {
    await using it = await testAssistant(protocol);
    it.model.script({ say: ['Because'], ending: 'hang' });
    const chatId = await it.begin(QUESTION);
    await expect.poll(() => it.textSoFar(chatId)).toBe('Because');
    expect(it.importPauses.reason).toBe('the assistant answers');
    await expect(it.begin('And?', { kind: 'chat', chatId })).rejects.toThrow('still being answered');

    await it.call('assistant.stop', { chatId });
    expect(await it.outcome(chatId)).toMatchObject({
      problem: undefined,
      answer: { text: 'Because\n\n[Stopped]' },
    });
    expect(it.importPauses.reason).toBeNull();
    await expect.poll(() => it.model.requests[0]?.isOpen).toBe(false);
  });

  test.each<[string, Reply, RegExp]>([
    [
      'a wrong key',
      { status: 401, error: { type: 'authentication_error', message: `Bad key ${KEY}` } },
      /rejected the API key/,
    ],
    [
      'a rate limit',
      {
        status: 429,
        error: { type: 'rate_limit_error', message: 'Slow down' },
        headers: { 'retry-after': '7' },
      },
      /rate limit.* 7 seconds/,
    ],
    ['an overflowing context', { status: 400, error: OVERFLOW[protocol] }, /overflowed the model's context/],
    ['a reset stream', { say: ['Because'], ending: 'reset' }, /dropped before/],
    ['a stream that ends early', { say: ['Because'], ending: 'close' }, /dropped before/],
    [
      'an error in the stream',
      { say: ['Because'], ending: { error: { type: 'overloaded_error', message: 'Overloaded' } } },
      /failed: Overloaded/,
    ],
    ['a stall', { say: [], ending: 'hang' }, /stalled/],
    ['an empty answer', { say: [] }, /gave no answer/],
    [
      'an error that quotes the key',
      { status: 500, error: { type: 'api_error', message: `No ${KEY} here` } },
      /failed: No … here/,
    ],
  ])('%s is named, the question is kept, and import resumes', async (name, reply, cause) => {
    await using it = await testAssistant(protocol, {
      key: KEY,
      timeoutSeconds: name === 'a stall' ? 1 : 120,
    });
    it.model.script(reply);
    const { problem, turns } = await it.ask(QUESTION);
    expect(problem).toMatch(cause);
    expect(turns[0]?.text).toBe(QUESTION);
    await it.importPauses.lifted();
  });

  test('an answer that runs out of tokens says so', async () => {
    await using it = await testAssistant(protocol);
    it.model.script({ say: ['Because'], ending: 'length' });
    expect((await it.ask(QUESTION)).answer?.text).toContain('length limit');
  });

  test('an answer that a content filter ends says so', async () => {
    await using it = await testAssistant(protocol);
    it.model.script({ say: ['Because'], ending: 'content_filter' }, { say: [], ending: 'content_filter' });
    expect((await it.ask(QUESTION)).answer?.text).toMatch(/^Because\s+\[Cut off .* content filter]$/);
    expect((await it.ask(QUESTION)).problem).toContain('content filter');
  });

  test('neither a redirect nor a new address is given the key', async () => {
    await using it = await testAssistant(protocol, { key: KEY });
    await using other = await modelServer(protocol);
    it.model.script({ status: 307, headers: { location: `${other.address}/models` } });
    expect((await it.ask(QUESTION)).problem).toMatch(/redirects/);
    expect(other.requests).toEqual([]);

    expect(await it.call('assistant.models', { kind: protocol, address: `${other.address}/` })).toEqual([
      'small',
      'large',
    ]);
    expect(JSON.stringify([other.requests, await it.call('assistant.provider')])).not.toContain(KEY);
  });
});

test('a model that takes no tools answers from the first passages', async () => {
  await using it = await testAssistant();
  it.model.script({ status: 400, error: { message: 'small does not support tools' } });
  expect((await it.ask(QUESTION)).answer?.text).toBe('Done.');
  expect(it.model.requests.map(({ body }) => 'tools' in body)).toEqual([true, false]);
});

test('a model that refuses `max_tokens` is given the limit under its newer name', async () => {
  await using it = await testAssistant();
  const message =
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  it.model.script({ status: 400, error: { message } });
  expect((await it.ask(QUESTION)).answer?.text).toBe('Done.');
  expect(it.model.requests.map(({ raw }) => raw.match(/"max_\w+":\d+/g))).toEqual([
    ['"max_tokens":8000'],
    ['"max_completion_tokens":8000'],
  ]);
});

test("a model's reasoning is neither shown, saved nor taken for citations", async () => {
  await using it = await testAssistant();
  addChat(it.db, 'redis', REDIS);
  it.model.script(
    { say: ['<thi', 'nk>\nMaybe [1].\n</think>\n\n', 'A `<think>` tag broke it [2].'] },
    { say: ['<think>Hmm'], ending: 'length' },
  );
  expect((await it.ask(QUESTION)).answer).toMatchObject({
    text: 'A `<think>` tag broke it [1].',
    citations: [{ messageId: 'redis/1' }],
  });
  expect((await it.ask(QUESTION)).problem).toMatch(/used up its tokens/);
});

test.each([
  ['ollama', { reasoning_effort: 'none' }],
  ['llama.cpp', { chat_template_kwargs: { enable_thinking: false } }],
])('%s is asked not to reason, and an empty reply fails the connection test', async (kind, asked) => {
  await using it = await testAssistant();
  it.model.script({ say: [' \n<think>Hmm'], ending: 'length' });
  await expect(
    it.call('assistant.test', { kind, address: it.model.address, model: 'small' }),
  ).rejects.toThrow('empty reply');
  expect(it.model.requests.at(-1).body).toMatchObject(asked);
});

test('a citation that touches its word counts, and an index does not', async () => {
  await using it = await testAssistant();
  addChat(it.db, 'redis', ['Why did we drop Redis?', 'Its evictions emptied jobs[1] twice.']);
  const indexes = 'jobs[1], argv[0], job_ids[1], rows[1].id and slot[1] = 2';
  it.model.script((request) => ({ say: [`We dropped Redis${cite(request, 'evictions')}. See ${indexes}.`] }));
  expect((await it.ask(QUESTION)).answer).toMatchObject({
    text: `We dropped Redis [1]. See ${indexes}.`,
    citations: [{ messageId: 'redis/1' }],
  });
});

test('a question asked again after a failure is saved once', async () => {
  await using it = await testAssistant();
  it.model.script({ status: 429 });
  const { chatId } = await it.ask(QUESTION);
  const { turns } = await it.ask(QUESTION, { kind: 'chat', chatId });
  expect(turns.map(({ text }) => text)).toEqual([QUESTION, 'Done.']);
});

test('a server that is not running is named', async () => {
  await using it = await testAssistant();
  const stopped = await modelServer();
  await stopped[Symbol.asyncDispose]();
  await it.choose({ address: stopped.address });
  expect((await it.ask(QUESTION)).problem).toMatch(/cannot be reached/);
});
