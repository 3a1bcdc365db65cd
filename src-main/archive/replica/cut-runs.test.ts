import { expect, test } from 'vitest';
import { testDatabase } from '#testing/database.ts';
import { lineOf } from '../../text/messages/tool-line.ts';
import { storeArrivals } from '../arrivals/store.ts';
import { findChat, wholeChat } from '../chats/rows.ts';
import { erase } from '../erasure/erase.ts';
import { currentCleaner } from '../tombstones/forget-rules.ts';
import { send, snapshot } from './testing/snapshot.ts';

/** A workspace with one run of commands, a letter each, in these parts. */
function holding(parts, facts = {}) {
  const db = testDatabase();
  const messages = parts.map((letters, position) => {
    const steps = letters.split('').map((detail) => ({ kind: 'command', detail, ...facts }));
    const id = position === 0 ? 'run' : `run+${position}`;
    return currentCleaner(db).message({ id, position, role: 'tools', at: 5, text: lineOf(steps), steps });
  });
  storeArrivals(db, [{ chat: { id: 'c', source: 'codex', sessionId: 's' }, messages }]);
  return db;
}
const messagesIn = (db) => wholeChat(db, findChat(db, 'c').key).messages;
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

test.each([
  ['run+1', ['ab', 'd']],
  ['run+2', ['ab', 'c']],
])('the whole line does not bring back the deleted part %s', (id, parts) => {
  using whole = holding(['abcd']);
  using cut = holding(['ab', 'c', 'd']);
  erase(cut, { messages: [id] });
  send(whole, cut);
  expect(partsIn(cut)).toEqual(parts);
});
