import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { toLines } from '#testing/sessions.ts';
import { queryDirectly } from '#testing/workspaces.ts';
import { agents } from '../../agents/registry.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { endSilence } from './sources.ts';
import { Bench, HOUR, MINUTE, recorded, recording, RECORDINGS } from './testing/bench.ts';

const ago = (ms: number) => new Date(Date.now() - ms);
const silence = (file: string, ms: number) => fs.utimesSync(file, ago(ms), ago(ms));
const prompt = (content: string) => ({ type: 'user', message: { role: 'user', content } });
const reply = (text: string, stop: string | null = 'end_turn') => ({
  type: 'assistant',
  message: { role: 'assistant', content: [{ type: 'text', text }], stop_reason: stop },
});

describe('turns', () => {
  test('an open turn waits for ten minutes of silence, and its tool line then goes on growing', async () => {
    using bench = new Bench();
    const session = bench.claudeSession().turn('One', 'Done');
    const call = (command: string) => ({
      type: 'assistant',
      message: { content: [{ type: 'tool_use', name: 'Bash', input: { command } }], stop_reason: 'tool_use' },
    });
    session.append([session.record(prompt('Two')), session.record(call('ls'))]);
    silence(session.file, 9 * MINUTE);
    expect((await bench.import()).texts('claude-code', session.id)).toEqual(['One', 'Done']);
    silence(session.file, 11 * MINUTE);
    expect((await bench.import()).texts('claude-code', session.id)).toEqual([
      'One',
      'Done',
      'Two',
      'Ran 1 command',
    ]);
    session.append([session.record(call('pwd')), session.record(reply('Over'))]);
    expect((await bench.restart().import()).texts('claude-code', session.id)?.slice(3)).toEqual([
      'Ran 2 commands',
      'Over',
    ]);
  });

  test('a turn is still running while its file grows and keeps its old time, as on Windows', async () => {
    using bench = new Bench();
    const session = bench.claudeSession().turn('One', 'Done');
    session.resume({ at: Date.now() - MINUTE }).append([session.record(prompt('Two'))]);
    silence(session.file, HOUR);
    expect((await bench.import()).texts('claude-code', session.id)).toEqual(['One', 'Done']);
    expect((await bench.import('open')).texts('claude-code', session.id)).toEqual(['One', 'Done', 'Two']);
  });

  test('only the bytes after the last finished turn are read again', async () => {
    using bench = new Bench();
    const session = bench.claudeSession().turn('Original', 'Reply '.repeat(1000));
    await bench.import();
    fs.writeFileSync(session.file, fs.readFileSync(session.file, 'utf8').replace('Original', 'Tampered'));
    session.turn('Next', 'Done');
    expect((await bench.restart().import()).texts('claude-code', session.id)).toEqual([
      'Original',
      expect.any(String),
      'Next',
      'Done',
    ]);
  });

  test('a rewound turn is marked undone, and live again if the session returns to it', async () => {
    using bench = new Bench();
    const session = bench.claudeSession();
    const [, first, , second] = [prompt('One'), reply('A'), prompt('Two'), reply('B')].map((fields) => {
      const record = session.record(fields);
      return session.append([record]) && record;
    });
    const goOnFrom = (parent: { uuid: string }, text: string) =>
      session.append([
        { ...session.record(prompt(text)), parentUuid: parent.uuid },
        session.record(reply('OK')),
      ]);
    await bench.import();
    goOnFrom(first!, 'Instead');
    expect((await bench.restart().import()).texts('claude-code', session.id)).toEqual([
      'One',
      'A',
      '(Two)',
      '(B)',
      'Instead',
      'OK',
    ]);
    goOnFrom(second!, 'Back');
    expect((await bench.import()).texts('claude-code', session.id)).toEqual([
      'One',
      'A',
      'Two',
      'B',
      '(Instead)',
      '(OK)',
      'Back',
      'OK',
    ]);
  });

  test('a prompt that is both queued and attached is shown once', async () => {
    using bench = new Bench();
    const session = bench.claudeSession();
    session.append([
      session.record(prompt('Start')),
      { type: 'queue-operation', operation: 'enqueue', content: 'Also this' },
      { type: 'queue-operation', operation: 'remove' },
      session.record({ attachment: { type: 'queued_command', prompt: 'Also this' }, type: 'attachment' }),
      session.record(reply('Both done')),
    ]);
    expect((await bench.import()).texts('claude-code', session.id)).toEqual([
      'Start',
      'Also this',
      'Both done',
    ]);
  });

  test('a review that was killed does not swallow later prompts', async () => {
    using bench = new Bench();
    const thread = bench.codexThread().turn('One', 'A').event('entered_review_mode');
    thread.event('task_started', { turn_id: randomUUID() }).event('user_message', { message: 'Generated' });
    thread.turn('Two', 'B');
    expect((await bench.import()).texts('codex', thread.id)).toEqual(['One', 'A', 'Two', 'B']);
  });

  test('migration keeps the ids, and the turn that it drops stays as undone', async () => {
    const sample = recording('v0.130-migrated');
    const migrated = recorded('codex', sample.files[0]!).toString();
    const legacy = migrated
      .trim()
      .split('\n')
      .map((line) => {
        const { ordinal: _, ...record } = JSON.parse(line);
        const { item } = record.payload;
        delete record.payload.history_mode;
        if (item)
          record.payload = {
            type: item.type === 'UserMessage' ? 'user_message' : 'agent_message',
            message: item.content[0].text,
          };
        return record;
      });
    const end = legacy.findIndex(({ payload }) => payload.type === 'task_complete');
    const dropped = [
      { type: 'task_started', turn_id: randomUUID() },
      { type: 'user_message', message: 'Dropped' },
      { type: 'task_complete' },
    ];
    legacy.splice(end + 1, 0, ...dropped.map((payload) => ({ ...legacy[end], payload })));

    using bench = new Bench().add(sample, () => toLines(legacy));
    const ids = (await bench.import()).chat('codex', sample.sessionId)?.messages.map(({ id }) => id);
    await bench.add(sample).import();
    expect(bench.chat('codex', sample.sessionId)?.messages.map(({ id }) => id)).toEqual(ids);
    expect(bench.texts('codex', sample.sessionId)?.filter((text) => text.startsWith('('))).toEqual([
      '(Dropped)',
    ]);
  });

  test('a title that a later session holds reaches the chat that was imported before it', async () => {
    const titled = recording('version_2_0');
    using bench = await new Bench().add(titled).import();
    await bench.add(recording('version_2_0_foreign_summary')).import();
    expect(bench.chat('claude-code', titled.sessionId)?.title).toBe(titled.title);
  });
});

test('a message from a clock that was years ahead takes the time of its file', async () => {
  using bench = new Bench();
  const session = bench.claudeSession({ at: Date.now() + 20_000 * HOUR }).turn('One', 'A');
  silence(session.file, 50 * HOUR);
  const chat = (await bench.import()).chat('claude-code', session.id)!;
  expect(chat.messages.map(({ text }) => text)).toEqual(['One', 'A']);
  expect(Date.parse(chat.updatedAt)).toBeLessThan(Date.now() - 49 * HOUR);
});

test('a chat that was stored while the clock was ahead does not stay the newest', async () => {
  await using computer = new Computer();
  computer.claudeSession().turn('Ahead', 'A');
  await computer.importAll();
  const future = Date.now() + 20_000 * HOUR;
  queryDirectly(computer, `UPDATE messages SET at = ${future}`);
  queryDirectly(computer, `UPDATE chats SET updated_at = ${future}`);
  computer.claudeSession().turn('Earlier', 'B');
  await computer.run(['import']);
  computer.claudeSession({ at: Date.now() }).turn('Later', 'C');
  await computer.run(['import']);
  expect(await computer.json(['list'])).toMatchObject([
    { title: 'Later' },
    { title: 'Ahead' },
    { title: 'Earlier' },
  ]);
});

test('a title tells whether the person typed it', async () => {
  using bench = new Bench();
  const session = bench.claudeSession().turn('One', 'A');
  const originAfter = async (record: object) => {
    session.append([record]);
    return (await bench.restart().import()).facts.get(session.id)?.titleOrigin;
  };
  expect(await originAfter({ type: 'ai-title', aiTitle: 'Made up' })).toBe('agent');
  expect(await originAfter({ type: 'custom-title', customTitle: 'Typed' })).toBe('user');
});

describe('copied history', () => {
  test.each([
    ['branch_copy', '2027-01-02T04:00:58.645Z'],
    ['fork', '2027-01-02T04:00:15.228Z'],
    ['v0.130-fork', '2027-01-02T04:01:53.324Z'],
    ['fork-of-reverted', '2027-01-02T04:01:22.698Z'],
    ['imported-then-continued', '2027-01-02T04:01:35.517Z'],
    ['tools_multi_turn', undefined],
  ])('%s tells when it became a session of its own', async (scenario, at) => {
    const sample = recording(scenario);
    using bench = await new Bench().add(recording('revert')).add(sample).import();
    expect(bench.facts.get(sample.sessionId)?.forkedAt).toBe(at && Date.parse(at));
  });

  const continued = recording('imported-then-continued');
  const pureCopy = recording('imported-from-claude');
  const LEDGER = 'external_agent_session_imports.json';

  function withCopies() {
    const bench = new Bench().add(continued).add(pureCopy);
    bench.write('codex', LEDGER, recorded('codex', LEDGER));
    return bench;
  }

  function addOriginals(bench: Bench) {
    const at = Date.parse('2027-01-01T10:00:00Z');
    for (const { imported } of [continued, pureCopy])
      bench
        .claudeSession({ id: imported.claudeSessionId, at })
        .turn(imported.prompts[0], imported.replies[1]);
  }

  test('the first piece of a long fork already tells when the fork began', async () => {
    using bench = new Bench();
    const fork = bench.claudeSession();
    const copied = (fields: object) => ({ ...fork.record(fields), forkedFrom: { sessionId: 'parent' } });
    for (let turn = 0; turn < 20; turn++)
      fork.append([copied(prompt('Go')), copied(reply('Passed. '.repeat(5000)))]);
    const own = fork.record(prompt('Mine'));
    fork.append([own]);
    const store = agents['claude-code'].open([bench.roots['claude-code']]);
    const portions = await Array.fromAsync(store.read(store.list().sessions[0]!, { quietSince: 0 }));
    expect(portions.length).toBeGreaterThan(2);
    expect(new Set(portions.map(({ facts }) => facts.forkedAt))).toEqual(
      new Set([Date.parse(own.timestamp)]),
    );
  });

  test("Codex's copy holds the very messages of the original, whichever is imported first", async () => {
    using together = withCopies();
    addOriginals(together);
    await together.import();
    using later = await withCopies().import();
    expect(later.texts('codex', pureCopy.sessionId)).toContain('It is in the root.');
    addOriginals(later);
    await later.import();

    for (const bench of [together, later]) {
      const original = bench.chat('claude-code', continued.imported.claudeSessionId)!;
      const copy = bench.chat('codex', continued.sessionId)!;
      expect(copy.messages.slice(0, 2)).toMatchObject(original.messages);
      expect(copy.messages.slice(2).map(({ text }) => text)).toEqual([
        'Turn on its import rules.',
        'Turned on.',
      ]);
      expect(copy.parentId).toBe(original.id);
      expect(bench.chat('codex', pureCopy.sessionId)).toBeUndefined();
      expect(bench.health('codex').skipped.copy).toBe(1);
      expect(bench.db.value('SELECT count(*) FROM messages')).toBe(6);
      const before = bench.snapshot();
      expect((await bench.import('again')).snapshot()).toEqual(before);
    }
  });

  test('a message deleted from the stand-in does not come back with the original', async () => {
    using bench = await withCopies().import();
    const standIn = bench.chat('codex', continued.sessionId)!.messages.find(({ text }) => text === 'Ruff.')!;
    erase(bench.db, { messages: [standIn.id] });
    addOriginals(bench);
    await bench.import();
    expect(bench.db.column('SELECT text FROM messages')).not.toContain('Ruff.');
  });

  test.each([
    ['before', 0, 2],
    ['after', Date.now(), 6],
  ])('a copy holds its deleted original only if it went on first: deleted %s', async (_, at, messages) => {
    using bench = new Bench();
    addOriginals(bench);
    await bench.import();
    erase(bench.db, { chats: bench.db.column('SELECT id FROM chats') });
    bench.db.run('UPDATE chat_deletions SET at = ?', at);
    bench.add(continued).add(pureCopy).write('codex', LEDGER, recorded('codex', LEDGER));
    await bench.import();

    expect(bench.db.column('SELECT message_count FROM chats')).toEqual([messages]);
    expect(bench.db.column('SELECT text FROM messages').slice(-2)).toEqual([
      'Turn on its import rules.',
      'Turned on.',
    ]);
  });

  test('a rollout under another name is still its own thread', async () => {
    using bench = new Bench();
    const thread = bench.codexThread().turn('One', 'A');
    for (const name of ['backup', `rollout-${randomUUID()}`])
      bench.write('codex', `sessions/${name}.jsonl`, fs.readFileSync(thread.file));
    fs.rmSync(thread.file);
    expect((await bench.import()).snapshot()).toMatchObject([{ sessionId: thread.id, messageCount: 2 }]);
  });

  test('a copy that is read before the ledger lists it still finds its original', async () => {
    using bench = new Bench();
    addOriginals(bench);
    const [address] = pureCopy.files;
    bench.write('codex', address!, recorded('codex', address!));
    await bench.import();
    bench.write('codex', LEDGER, recorded('codex', LEDGER));
    endSilence(bench.db, { agent: 'codex', id: pureCopy.sessionId });
    await bench.import();
    expect(bench.health('codex')).toMatchObject({ imported: 0, skipped: { copy: 1 } });
  });

  test('a fork whose base file is gone keeps what it had, and gains no turns that it never had', async () => {
    const fork = recording('fork-at-earlier-turn');
    const bases = RECORDINGS.filter(({ sessionId }) => sessionId === fork.forkOf);
    for (const wasHere of [true, false]) {
      using bench = new Bench();
      for (const sample of wasHere ? [...bases, fork] : bases) bench.add(sample);
      await bench.import();
      fs.rmSync(bench.roots.codex, { recursive: true });
      const chat = (await bench.add(fork).import()).chat('codex', fork.sessionId);
      expect(chat?.messages.flatMap(({ role, text }) => (role === 'user' ? text : []))).toEqual(
        fork.prompts.slice(wasHere ? 0 : fork.inheritedPrompts),
      );
      expect(chat?.parentId).toBe(bench.chat('codex', fork.forkOf)?.id);
    }
  });

  test('a fork made in the middle of a run of tools does not shorten the run', async () => {
    const sample = recording('tools_multi_turn');
    const lines = recorded('claude-code', sample.files[0]!).toString().split('\n');
    using bench = await new Bench().add(sample).import();
    const before = bench.texts('claude-code', sample.sessionId);
    const firstCall = lines.findIndex(
      (line) => line.includes('"type":"tool_use"') && line.startsWith('{"parentUuid"'),
    );
    bench.write(
      'claude-code',
      `projects/p/${randomUUID()}.jsonl`,
      `${lines.slice(0, firstCall + 1).join('\n')}\n`,
      { silentFor: HOUR },
    );
    expect((await bench.import()).texts('claude-code', sample.sessionId)).toEqual(before);
  });
});
