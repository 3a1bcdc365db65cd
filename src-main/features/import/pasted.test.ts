import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, test } from 'vitest';
import { addChat } from '#testing/database.ts';
import { toLines } from '#testing/sessions.ts';
import { copyMark } from '../../agents/copy-mark.ts';
import { CLOSING, readPastedChats } from '../../agents/reading/pasted-chat.ts';
import { agents } from '../../agents/registry.ts';
import { hasErasures } from '../../archive/arrivals/admit.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { traces } from '../../archive/erasure/testing/traces.ts';
import { moveTo } from '../../archive/projects/keeping.ts';
import { ensureProject, setProjectPrivate } from '../../archive/projects/projects.ts';
import { recordsIn, send } from '../../archive/replica/testing/snapshot.ts';
import { thinnerFor } from '../../archive/replica/thin.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import { firstPrompt } from '../handoff/first-prompt.ts';
import { rescuePrompts } from './parser/prompt-log.ts';
import { Bench, recording } from './testing/bench.ts';

const AT = Date.parse('2026-01-01T10:00:00Z');
const SAID = ['Where is the mooring?', 'At Zanzibar.\n\nUser:\n> Berth nine.'];
const ORIGINAL = { chatId: chatIdOf('claude-code', 'original'), until: AT + 1, messages: 2 };
const PASTED = firstPrompt({
  mark: copyMark(ORIGINAL),
  note: '[Carried over.]',
  summary: 'A summary.',
  history: [
    { role: 'user', text: SAID[0] },
    { role: 'tools', call: { name: 'Read', input: {}, result: 'FILE_CONTENTS', failed: false } },
    { role: 'assistant', text: SAID[1] },
  ],
});

test('a pasted chat is known among other words', () => {
  const { copies, rest } = readPastedChats(`Look: ${PASTED}\nThen go on.`);
  expect(copies).toMatchObject([{ original: ORIGINAL, turns: SAID.map((text) => ({ text })) }]);
  expect(rest).toBe(`Look:\n\n${CLOSING}\nThen go on.`);
});

test.each([
  ['trimmed its lines', PASTED.replace(/ +$/gm, '')],
  ['padded them', PASTED.replace(/$/gm, '  \t')],
  ['sent carriage returns', PASTED.replaceAll('\n', '\r')],
  ['sent both line endings', PASTED.replaceAll('\n', '\r\n')],
  ['doubled its line breaks', PASTED.replaceAll('\n', '\n\n')],
  ['lost them', PASTED.replaceAll('\n', ' ')],
  ['wrapped it', PASTED.replaceAll(' ', '\n')],
])("none of a paste counts as the user's once a terminal has %s", (_, typed) => {
  const { copies, rest } = readPastedChats(typed);
  expect(copies[0]!.turns.map(({ role }) => role)).toEqual(['user', 'assistant']);
  expect(rest.split(/\s+/)).toEqual(CLOSING.split(' '));
});

test.each([
  ['left it alone', String],
  ['dropped what does not show', (text) => text.replace(/[\uFE0F\u{E0100}\u3164\u202C]/gu, '')],
  ['escaped its quotation marks, mentions and tags', (text) => text.replace(/["@]|(?<=<)/g, '\\$&')],
])("none of a paste counts as the user's once an agent has %s", (_, change) => {
  const said = ['Say "hi" to @kim in <pasted_content>', '葛\u{E0100}\u3164 ❤\uFE0F', 'C:\\', 'RTL\u202C'];
  const history = said.map((text) => ({ role: 'user', text }) as const);
  const { copies, rest } = readPastedChats(
    change(firstPrompt({ mark: copyMark(ORIGINAL), note: '.', history })),
  );
  expect(copies[0]!.turns.map(({ text }) => text)).toEqual(said.map((text) => change(text)));
  expect(rest).toBe(CLOSING);
});

test('a prompt that is rescued from the log has none of a pasted chat', () => {
  using bench = new Bench();
  const pastedContents = { 1: { content: PASTED } };
  const logged = { display: '[Pasted text #1 +9 lines]', pastedContents, timestamp: AT, sessionId: 'swept' };
  bench.write('claude-code', 'history.jsonl', toLines([logged]));
  const [rescued] = rescuePrompts(agents['claude-code'], [bench.roots['claude-code']], ['swept']);
  expect(rescued!.messages).toMatchObject([{ text: CLOSING }]);
});

test('a chat that quotes a paste is still all ours', () => {
  const history = [{ role: 'user', text: `${PASTED}\n\u200B\u001B\uD83D` } as const];
  const outer = firstPrompt({ mark: copyMark(ORIGINAL), note: '[Again.]', history });
  expect(readPastedChats(Buffer.from(outer.replace('\u200B', '')).toString()).rest).toBe(CLOSING);
});

test.each([
  ['inside a turn', 'the mooring', 'Keep my words. the mooring'],
  ['at the end of a turn', 'mooring?', 'mooring? Keep my words.'],
  ['on a quoted line of its own', 'mooring?', 'mooring?\n> Keep my words.'],
  ['between two turns', 'mooring?', 'mooring?\n\nKeep my words.'],
  ['in the summary', 'A summary', 'Keep my words.'],
  ['in a tool call', 'Result: ', 'Result: Keep my words. '],
  ['in the opening note', 'Carried', 'Keep my words.'],
])('what the user types %s is kept, without the other turns', (_, before, after) => {
  const { rest } = readPastedChats(PASTED.replace(before, after));
  expect(rest).toContain('Keep my words.');
  expect(rest).not.toContain('Zanzibar');
});

test.each([
  ['after the label alone', `What does [Copy ${copyMark(ORIGINAL)}] mean? Keep my words.`],
  ['after a paste that lost its line breaks', `${PASTED.replaceAll('\n', ' ')} Keep my words.`],
  ['as a quotation in place of the last line', PASTED.replace(/.*$/, 'The error:\n> Keep my words.')],
])('what the user types %s is kept', (_, typed) => {
  expect(readPastedChats(typed).rest).toContain('Keep my words.');
});

describe.each(['gemini-cli', 'pi', 'opencode', 'copilot-cli'] as const)('a chat pasted into %s', (agent) => {
  const plain = recording('plain-multi-turn', agent);
  const asJson = (text) => JSON.stringify(text).slice(1, -1);

  function paste(bench: Bench) {
    const [typed, pasted] = [plain.prompts[0], PASTED].map(asJson);
    if (agent !== 'opencode') return bench.add(plain, (bytes) => bytes.toString().replaceAll(typed, pasted));
    using db = new DatabaseSync(path.join(bench.add(plain).roots.opencode, plain.files[0]));
    db.prepare('UPDATE part SET data = replace(data, ?, ?)').run(typed, pasted);
    return bench;
  }

  test('continues its original, is as private, and loses what that loses', async () => {
    using bench = new Bench();
    const { db } = bench;
    const client = ensureProject(db, 'Client');
    setProjectPrivate(db, client, true);
    moveTo(db, 'chats', [addChat(db, 'original', SAID, { at: AT })], client);
    await paste(bench).import();
    expect(bench.chat(agent, plain.sessionId)).toMatchObject({ privateTo: [client] });
    const rest = expect.stringMatching(/^That is the conversation/);
    expect(bench.texts(agent, plain.sessionId)!.slice(0, 3)).toEqual([...SAID, rest]);

    db.transaction(() => erase(db, { messages: ['original/1'] }));
    await bench.import('again');
    expect(bench.texts(agent, plain.sessionId)!.slice(0, 2)).toEqual([SAID[0], rest]);
    expect(JSON.stringify(recordsIn(db))).not.toMatch(/Zanzibar|FILE_CONTENTS/);
  });

  test('shows the copied turns until its original arrives', async () => {
    using bench = await paste(new Bench()).import();
    const before = bench.texts(agent, plain.sessionId)!;
    expect(before.slice(0, 2)).toEqual(SAID);
    addChat(bench.db, 'original', SAID, { at: AT });
    await bench.import();
    expect(bench.texts(agent, plain.sessionId)).toEqual(before);
    expect(bench.chat(agent, plain.sessionId)!.messages[1]!.id).toBe('original/1');
  });
});

describe('a chat pasted on a computer that lacks it', () => {
  test.each(['its arrival', "the deletion's arrival"])(
    'loses a deleted message that it had undone, by %s',
    async (way) => {
      using here = new Bench();
      using there = new Bench();
      addChat(here.db, 'original', SAID, { at: AT });
      erase(here.db, { messages: ['original/0'] });
      there.claudeSession().turn(PASTED, 'Ready.');
      (await there.import()).db.run('UPDATE entries SET undone = 1');
      const old = recordsIn(there.db);
      const [from, to] = way === 'its arrival' ? [there, here] : [here, there];
      send(from.db, to.db);
      expect(JSON.stringify([recordsIn(to.db), old.map(thinnerFor(to.db))])).not.toContain('mooring');
    },
  );

  test('counts as having lost what its original lost before it came here', async () => {
    using here = new Bench();
    using there = new Bench();
    addChat(here.db, 'original', SAID, { at: AT });
    erase(here.db, { messages: ['original/1'] });
    const { id } = there.claudeSession().turn(PASTED, 'Ready.');
    send(here.db, (await there.import()).db);
    expect((await there.import()).texts('claude-code', id)).toEqual([SAID[0], CLOSING, 'Ready.']);
    // So its file is not read to continue it.
    expect(hasErasures(there.db, chatIdOf('claude-code', id))).toBe(true);
  });

  test('loses what its original lost by sync alone, once it has been there and back', async () => {
    using here = new Bench();
    using there = new Bench();
    addChat(here.db, 'original', SAID, { at: AT });
    erase(here.db, { messages: ['original/1'] });
    there.claudeSession().turn(PASTED, 'Ready.');
    send(here.db, (await there.import()).db);
    send(there.db, here.db);
    send(here.db, there.db);
    expect(JSON.stringify([recordsIn(here.db), recordsIn(there.db)])).not.toContain('Zanzibar');
  });

  test.each([0, 1])('shares a deletion with the fork of a paste that is gone, from side %i', async (side) => {
    using bench = new Bench();
    const gone = bench.claudeSession().turn(PASTED, 'Ready.');
    const ids = [
      gone.fork(bench.home).turn('On', 'Yes.').id,
      bench.claudeSession().turn(PASTED, 'Ready.').id,
    ];
    fs.rmSync(gone.file);
    const { messages } = (await bench.import()).chat('claude-code', ids[side]!)!;
    erase(bench.db, { messages: [messages[1]!.id] });
    expect(JSON.stringify(recordsIn(bench.db))).not.toContain('Zanzibar');
    addChat(bench.db, 'original', SAID, { at: AT });
    expect(bench.texts('claude-code', 'original')).toEqual([SAID[0]]);
  });

  test('loses a message that is deleted from another paste of it', async () => {
    using bench = new Bench();
    const [one, other] = [1, 2].map(() => bench.claudeSession().turn(PASTED, 'Ready.').id);
    const { messages } = (await bench.import()).chat('claude-code', one)!;
    erase(bench.db, { messages: [messages[1]!.id] });
    await bench.import('again');
    expect(bench.texts('claude-code', other)).toEqual([SAID[0], CLOSING, 'Ready.']);
  });
});

describe('a chat pasted into the middle of a session', () => {
  const OWN = ['Hello', 'Hello.', CLOSING, 'Ready.'];
  const WHOLE = OWN.toSpliced(2, 0, ...SAID);
  async function pasteInto(bench: Bench) {
    const { id } = bench.claudeSession().turn('Hello', 'Hello.').turn(PASTED, 'Ready.');
    await bench.import();
    return { id, texts: (on = bench) => on.texts('claude-code', id) };
  }
  const addOriginal = ({ db }: Bench) => addChat(db, 'original', SAID, { at: AT });

  test('is not stored again', async () => {
    using bench = new Bench();
    addOriginal(bench);
    const { id, texts } = await pasteInto(bench);
    expect(bench.chat('claude-code', id)).toMatchObject({ parentId: ORIGINAL.chatId });
    expect(texts()).toEqual(OWN);
  });

  test.each(['before', 'after'])(
    'leaves a continuation its parent, and makes it as private as it got %s',
    async (when) => {
      using bench = new Bench();
      const client = ensureProject(bench.db, 'Client');
      setProjectPrivate(bench.db, client, true);
      const original = addOriginal(bench);
      if (when === 'before') moveTo(bench.db, 'chats', [original], client);
      const chatId = addChat(bench.db, 'parent', ['Hello'], { at: AT });
      const mark = copyMark({ chatId, until: AT, messages: 1 });
      const session = bench.claudeSession().turn(firstPrompt({ mark, note: '.', history: [] }), 'Hello.');
      session.turn('And then?', 'Nothing.').turn('Sure?', 'Yes.');
      await bench.import();
      session.turn(PASTED, 'Ready.');
      await bench.restart().import();
      if (when === 'after') moveTo(bench.db, 'chats', [original], client);
      expect(bench.chat('claude-code', session.id)).toMatchObject({ parentId: chatId, privateTo: [client] });
    },
  );

  test('is shown until its original is here', async () => {
    using bench = new Bench();
    const { texts } = await pasteInto(bench);
    expect(texts()).toEqual(WHOLE);
    addOriginal(bench);
    expect(texts()).toEqual(OWN);
    await bench.import('again');
    expect(texts()).toEqual(OWN);
  });

  describe.each([
    ['chat', { chats: [ORIGINAL.chatId] }],
    ['message', { messages: ['original/1'] }],
  ])('brings no deleted %s back', (_, targets) => {
    test.each(['import', 'its arrival', "the deletion's arrival"])('by %s', async (way) => {
      using here = new Bench();
      using there = new Bench();
      addOriginal(here);
      here.db.transaction(() => erase(here.db, targets));
      if (way === 'import') send(here.db, there.db);
      const { texts } = await pasteInto(there);
      const old = recordsIn(there.db);
      if (way === 'its arrival') send(there.db, here.db);
      else send(here.db, there.db);

      const heard = way === 'its arrival' ? here : there;
      expect(texts(heard)).toEqual(OWN);
      expect(JSON.stringify(old.map(thinnerFor(heard.db)))).not.toContain('Zanzibar');
      expect(await traces(heard.db, 'Zanzibar')).toEqual([]);
    });
  });

  test('takes a turn that is deleted from it out of its original too', async () => {
    using bench = new Bench();
    const { id } = await pasteInto(bench);
    const pasted = bench.chat('claude-code', id)!.messages[3]!;
    bench.db.transaction(() => erase(bench.db, { messages: [pasted.id] }));
    addOriginal(bench);
    expect(bench.texts('claude-code', 'original')).toEqual(SAID.slice(0, 1));
  });
});
