import { expect, test } from 'vitest';
import { testDatabase } from '#testing/database.ts';
import { lineOf } from '../../text/messages/tool-line.ts';
import { storeArrivals } from '../arrivals/store.ts';
import { findChat, wholeChat } from '../chats/rows.ts';
import { eraseRestOfRuns, mayHavePartlyErasedRuns } from '../erasure/earlier-deletions.ts';
import { erase } from '../erasure/erase.ts';
import { planErasure } from '../erasure/plan.ts';
import { beginErasure, undoErasure } from '../erasure/undo.ts';
import { currentCleaner } from '../tombstones/forget-rules.ts';
import { isErased } from '../tombstones/tombstones.ts';
import { withoutRepeatedParts } from './cut-runs.ts';
import { mergeRecords } from './merge.ts';
import { recordsIn, send, snapshot } from './testing/snapshot.ts';

/** A workspace with one run of commands, a letter each, in these parts. */
function holding(parts, facts = {}, db = testDatabase()) {
  const messages = parts.map((letters, position) => {
    const steps = letters.split('').map((detail) => ({ kind: 'command', detail, ...facts }));
    const id = position === 0 ? 'run' : `run+${position}`;
    return currentCleaner(db).message({ id, position, role: 'tools', at: 5, text: lineOf(steps), steps });
  });
  const reply = { id: 'reply', position: 200, role: 'assistant', at: 6, text: 'Done' };
  const chat = { id: 'c', source: 'codex', sessionId: 's' };
  storeArrivals(db, [{ chat, messages: [...messages, currentCleaner(db).message(reply)] }]);
  return db;
}
const messagesIn = (db) => wholeChat(db, findChat(db, 'c').key).messages.slice(0, -1);
const partsIn = (db) => messagesIn(db).map(({ steps }) => steps.map(({ detail }) => detail).join(''));

test.each([
  ['is whole on one side', ['abcd'], ['ab', 'c', 'd'], ['abcd']],
  ['was stored before its end', ['abc'], ['ab', 'cd', 'e'], ['abcde']],
  ['went on after its parts were stored', ['abcde'], ['ab', 'c'], ['abcde']],
  ['has merely grown', ['a'], ['abc', 'de'], ['abc', 'de']],
  ['is cut on both sides', ['ab', 'c'], ['ab', 'cd'], ['ab', 'cd']],
])('a run that %s has each step once, in either order', (_, ours, theirs, parts) => {
  for (const [one, other] of [
    [ours, theirs],
    [theirs, ours],
  ]) {
    using a = holding(one);
    using b = holding(other);
    send(a, b);
    expect(partsIn(b)).toEqual(parts);
    send(b, a);
    send(a, b);
    expect(snapshot(a)).toEqual(snapshot(b));
    expect(partsIn(a)).toEqual(parts);
  }
});

test('the joined line keeps what only the parts knew', () => {
  using whole = holding(['abc']);
  using cut = holding(['ab', 'c'], { outcome: 'failed' });
  send(whole, cut);
  send(cut, whole);
  for (const db of [whole, cut]) expect(messagesIn(db)).toMatchObject([{ text: 'Ran 3 commands, 3 failed' }]);
});

const [WHOLE, CUT] = [['abcd'], ['ab', 'c', 'd']];

test.each([
  ['run', WHOLE, CUT],
  ['run', CUT, WHOLE],
  ['run+1', CUT, WHOLE],
  ['run+2', CUT, WHOLE],
  ['run', ['ab'], CUT],
  ['run+1', ['ab', 'c'], CUT],
])('deleting %s of %j takes every step of %j, whoever sends first', (id, ours, theirs) => {
  for (const sendsFirst of [true, false]) {
    using deleter = holding(ours);
    using other = holding(theirs);
    erase(deleter, { messages: [id] });
    if (sendsFirst) send(deleter, other);
    send(other, deleter);
    expect(partsIn(deleter)).toEqual([]);
    send(deleter, other);
    send(other, deleter);
    expect(partsIn(other)).toEqual([]);
    expect(snapshot(deleter)).toEqual(snapshot(other));
  }
});

test.each([[WHOLE], [CUT]])('an export with %j does not bring a deleted run back', (exported) => {
  using db = holding(['ab', 'c']);
  erase(db, { messages: ['run+1'] });
  expect(partsIn(holding(exported, {}, db))).toEqual([]);
});

test('the other lines of a run are counted beforehand, however many, and undo brings them back', () => {
  const parts = Array(100).fill('a');
  using db = holding(parts);
  expect(planErasure(db, { messages: ['run+1', 'run+3'] }).toolLines).toBe(98);
  expect(planErasure(db, { messages: ['reply'] }).toolLines).toBe(0);
  const undo = beginErasure(db, { messages: ['run+1'] });
  expect(partsIn(holding([...parts, 'm'], {}, db))).toEqual([]);
  undoErasure(db, undo);
  expect(partsIn(db)).toEqual([...parts, 'm']);
});

test('a join has to travel, and a later deletion still names the parts for a computer that holds them', () => {
  using whole = holding(WHOLE);
  using cut = holding(CUT);
  const merge = () => cut.transaction(() => mergeRecords(cut, recordsIn(whole)).hasFollowed);
  expect([merge(), merge()]).toEqual([true, false]);
  erase(cut, { messages: ['run'] });
  expect(['run+1', 'run+2'].map((id) => isErased(cut, 'message', id))).toEqual([true, true]);
});

test.each([
  [WHOLE, ['run']],
  [['abc'], ['run', 'run+2']],
  [['a'], ['run', 'run+1', 'run+2']],
  [CUT, ['run', 'run+1', 'run+2']],
])('an export adds no part that %j holds in one line', (parts, ids) => {
  using db = holding(parts);
  using cut = holding(CUT);
  expect(withoutRepeatedParts(db, messagesIn(cut)).map(({ id }) => id)).toEqual(ids);
});

test.each(['run', 'run+1'])(
  'after an upgrade, the rest of a run follows %s, which 0.1 deleted alone',
  (id) => {
    using db = holding(CUT);
    db.run('DELETE FROM messages WHERE id = ?', id);
    db.run("INSERT INTO tombstones VALUES ('message', ?, 1)", id);
    expect(mayHavePartlyErasedRuns(db)).toBe(true);
    eraseRestOfRuns(db);
    expect(partsIn(db)).toEqual([]);
    expect(mayHavePartlyErasedRuns(db)).toBe(false);
  },
);
