import { expect, test } from 'vitest';
import { addChat, testDatabase } from '#testing/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { nextPosition, STAND_IN } from '../../text/messages/arrival.ts';
import type { ChatFacts } from '../../text/messages/arrival.ts';
import { storeArrivals } from '../arrivals/store.ts';
import { findChat, wholeChat } from '../chats/rows.ts';
import { markOutgrown } from '../chats/stand-ins.ts';
import { erase } from '../erasure/erase.ts';
import { forget } from '../erasure/forget.ts';
import { storeNote } from '../notes/store.ts';
import { ensureProject } from '../projects/projects.ts';
import { editField } from '../schema/stamped.ts';
import { currentCleaner } from '../tombstones/forget-rules.ts';
import { mergeRecords } from './merge.ts';
import { recordsOf } from './read.ts';
import { parseRecord } from './records.ts';
import { recordsIn, send, snapshot } from './testing/snapshot.ts';

const read = (db: WriteDb, id: string) => wholeChat(db, findChat(db, id).key);
const texts = (db: WriteDb, id: string) => read(db, id).messages.map(({ text }) => text);

function exchange(a: WriteDb, b: WriteDb) {
  send(a, b);
  send(b, a);
  expect(snapshot(a)).toEqual(snapshot(b));
}

function storeToolLine(db: WriteDb, commands: number, more = {}) {
  const steps = Array.from({ length: commands }, (_, index) => ({
    kind: 'command' as const,
    detail: `make ${index}`,
  }));
  const raw = {
    id: 'tools',
    position: 1,
    role: 'tools' as const,
    at: 5,
    text: `Ran ${commands} commands`,
    steps,
  };
  const chat = { id: 'c', source: 'codex' as const, sessionId: 's' };
  storeArrivals(db, [{ chat, messages: [currentCleaner(db).message({ ...raw, ...more })] }]);
}

function storeStandIn(db: WriteDb, chat: ChatFacts) {
  const raw = {
    id: `${STAND_IN}${chat.sessionId}:1`,
    position: 0,
    role: 'user' as const,
    at: 1,
    text: 'Hello',
  };
  storeArrivals(db, [{ chat, messages: [currentCleaner(db).message(raw)] }]);
}

test('chats, projects, notes and edits arrive whole, and a second time changes nothing', () => {
  using a = testDatabase();
  using b = testDatabase();
  const id = addChat(a, 'one', ['Why?', 'Because.'], { agentTitle: 'Reasons', branch: 'main' });
  editField(a, 'chats', id, 'project_id', ensureProject(a, 'Halyard'));
  storeNote(a, currentCleaner(a), {
    id: 'n',
    source: 'codex',
    kind: 'file',
    name: 'N',
    text: 'Tabs',
    updatedAt: 1,
  });

  expect(send(a, b).outdated).toBe(false);
  expect(read(b, id)).toEqual(read(a, id));
  expect(snapshot(b)).toEqual(snapshot(a));

  const changes = () => b.value('SELECT total_changes()');
  const before = changes();
  send(a, b);
  expect(changes()).toBe(before);
});

test('a long chat takes several records', () => {
  using a = testDatabase();
  using b = testDatabase();
  const id = addChat(
    a,
    'long',
    Array.from({ length: 1201 }, (_, index) => `Line ${index}`),
  );
  expect(recordsIn(a)).toHaveLength(3);
  send(a, b);
  expect(texts(b, id)).toEqual(texts(a, id));
});

test('edits to different fields both survive, and the later edit of one field wins', () => {
  using a = testDatabase();
  using b = testDatabase();
  const id = addChat(a, 'one', ['Hello'], { agentTitle: 'Zebra' });
  send(a, b);
  editField(a, 'chats', id, 'pinned', 1);
  editField(a, 'chats', id, 'chosen_title', 'First');
  send(a, b);
  editField(b, 'chats', id, 'chosen_title', 'Second');
  addChat(a, 'one', [], { agentTitle: 'Zulu' });
  exchange(a, b);
  expect(read(a, id)).toMatchObject({ title: 'Second', pinned: true });
  expect(b.value('SELECT agent_title FROM chats')).toBe('Zulu');
});

test('a rename that arrives before its chat is kept', () => {
  using a = testDatabase();
  using b = testDatabase();
  const id = addChat(a, 'one', ['One', 'Two', 'Three']);
  const original = recordsIn(a);
  editField(a, 'chats', id, 'chosen_title', 'Counting');
  mergeRecords(b, [...recordsOf(a, { type: 'chat', id, first: null, last: null })]);
  mergeRecords(b, original);
  expect(read(b, id)).toEqual(read(a, id));
});

test('the tool line that grew furthest wins, however often the other changed', () => {
  using a = testDatabase();
  using b = testDatabase();
  for (const commands of [1, 2, 3, 4]) storeToolLine(a, commands);
  storeToolLine(b, 5);
  exchange(a, b);
  expect(texts(a, 'c')).toEqual(['Ran 5 commands']);
});

test('a later reading of the source wins, even if it is no longer undone', () => {
  using a = testDatabase();
  using b = testDatabase();
  storeToolLine(a, 5, { undone: true });
  send(a, b);
  storeToolLine(a, 5, { position: 0, text: 'Ran 4 commands' });
  exchange(b, a);
  expect(read(b, 'c').messages).toMatchObject([{ text: 'Ran 4 commands' }]);
  expect(read(b, 'c').messages[0]?.undone).toBeUndefined();
});

test('erasures and rules beat a copy that arrives later', () => {
  using a = testDatabase();
  using b = testDatabase();
  const id = addChat(a, 'one', ['Hello', 'The word is swordfish', 'Thanks', 'Erase me']);
  const other = addChat(a, 'two', ['Gone']);
  send(a, b);
  erase(a, { messages: ['one/3'], chats: [other] });
  forget(a, 'swordfish');

  expect(send(b, a).outdated).toBe(true);
  exchange(a, b);
  expect(texts(b, id)).toEqual(['Hello', 'The word is [secret removed]', 'Thanks']);
  expect(b.value('SELECT count(*) FROM chats')).toBe(1);
});

test('rescued prompts give way to the transcript, whichever arrives first', () => {
  using a = testDatabase();
  using b = testDatabase();
  const id = addChat(a, 'one', ['Hello', 'Hi']);
  storeStandIn(b, { id, source: 'claude-code', sessionId: 'one', promptsOnly: true });
  const rescued = recordsIn(b);
  send(a, b);
  expect(mergeRecords(a, rescued).outdated).toBe(true);
  for (const db of [a, b]) expect(read(db, id)).toMatchObject({ promptsOnly: false, messageCount: 2 });
});

test('rescued prompts outlast a transcript that ends earlier, in either order, until the rest of it comes', () => {
  const chat = { id: 'c', source: 'claude-code', sessionId: 'one' };
  function store(db: WriteDb, promptsOnly: boolean, texts: string[]) {
    const messages = texts.map((text, index) => {
      const at = 1e12 + index * 60_000 + (promptsOnly ? 300 : 0);
      const position = nextPosition(0, at);
      return currentCleaner(db).message({
        id: promptsOnly ? `${STAND_IN}one:${position}` : text,
        position,
        role: 'user',
        at,
        text,
      });
    });
    storeArrivals(db, [{ chat: { ...chat, promptsOnly }, messages }]);
  }
  const texts = (db: WriteDb) => read(db, 'c').messages.map(({ text }) => text);
  using a = testDatabase();
  using b = testDatabase();
  store(a, false, ['One']);
  store(b, true, ['one', 'two', 'three']);

  const [early, rescued] = [recordsIn(a), recordsIn(b)];
  mergeRecords(a, rescued);
  mergeRecords(b, early);
  for (const db of [a, b]) expect(texts(db)).toEqual(['One', 'two', 'three']);

  store(a, false, ['One', 'Two']);
  send(b, a);
  send(a, b);
  for (const db of [a, b]) expect(texts(db)).toEqual(['One', 'Two', 'three']);
});

test('a copy that has given way to its original goes on every device', () => {
  using a = testDatabase();
  using b = testDatabase();
  storeStandIn(b, { id: 'copy', source: 'codex', sessionId: 'copy' });
  markOutgrown(a, 'copy');
  exchange(b, a);
  expect(b.value('SELECT count(*) FROM chats')).toBe(0);
});

test('a deleted chat does not take along the history of a fork that arrives later', () => {
  using a = testDatabase();
  using b = testDatabase();
  const parent = addChat(a, 'one', ['Shared']);
  send(a, b);
  addChat(a, 'one', ['Shared', 'Forked'], { id: 'fork' });
  erase(a, { chats: [parent] });
  exchange(a, b);
  expect(texts(a, 'fork')).toEqual(['Shared', 'Forked']);
});

test('a line that is no record is refused without quoting it, and an unknown field is no column', () => {
  expect(() => parseRecord('["private words"]')).toThrow(/^It holds a line that is no record.$/);
  const fields = { name: 'P', private: 0, removed: 0 };
  const line = JSON.stringify({
    type: 'projects',
    id: 'p',
    fields: { ...fields, 'name = 1 --': 1 },
    stamps: {},
  });
  expect(parseRecord(line)).toEqual({ type: 'projects', id: 'p', fields, stamps: {} });
});

test('a line that knows what came of its steps outranks the same line as 0.1 read it', () => {
  using a = testDatabase();
  using b = testDatabase();
  const steps = [{ kind: 'other', detail: 'Command refused: make 0', outcome: 'refused' }];
  storeToolLine(a, 1);
  storeToolLine(b, 1, { text: '1 call not carried out', steps });
  exchange(a, b);
  expect(read(b, 'c').messages).toMatchObject([{ steps }]);
});
