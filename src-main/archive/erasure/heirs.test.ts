import { describe, expect, test } from 'vitest';
import { testDatabase } from '#testing/database.ts';
import { chatIdOf, nextPosition, STAND_IN } from '../../text/messages/arrival.ts';
import { storeArrivals } from '../arrivals/store.ts';
import { send } from '../replica/testing/snapshot.ts';
import { currentCleaner } from '../tombstones/forget-rules.ts';
import { applyTombstones, erase } from './erase.ts';
import { everyChat } from './testing/chats.ts';
import { traces } from './testing/traces.ts';

const idOf = (session: string) => chatIdOf('claude-code', session);
const PAST = Date.now() - 3_600_000;
const FUTURE = Date.now() + 3_600_000;

/** Prompts by their text. Their time tells which are the same message. */
function store(db, sessionId: string, times: Record<string, number>, facts = {}) {
  const messages = Object.entries(times).map(([text, at]) =>
    currentCleaner(db).message({ id: `at${at}`, position: nextPosition(0, at), role: 'user', at, text }),
  );
  return storeArrivals(db, [
    { chat: { id: idOf(sessionId), source: 'claude-code', sessionId, ...facts }, messages },
  ]);
}
const held = (db) =>
  Object.fromEntries(
    everyChat(db).map(({ sessionId, messages }) => [sessionId, messages.map(({ text }) => text)]),
  );

describe('deleting a chat', () => {
  const SHARED = { quokka: PAST, wombat: PAST + 60_000 };
  const OF_PARENT = { parentId: idOf('parent') };

  test('spares the parent of a fork, whether it is imported later or is on another computer', () => {
    using here = testDatabase();
    using there = testDatabase();
    using third = testDatabase();
    store(here, 'fork', { ...SHARED, idea: PAST + 120_000 }, OF_PARENT);
    store(there, 'parent', SHARED);
    erase(here, { chats: [idOf('fork')] });

    send(here, there);
    send(here, third);
    store(here, 'parent', { ...SHARED, later: FUTURE });
    send(there, third);

    expect([held(there), held(third)]).toEqual([
      { parent: ['quokka', 'wombat'] },
      { parent: ['quokka', 'wombat'] },
    ]);
    expect(held(here)).toEqual({ parent: ['quokka', 'wombat', 'later'] });
  });

  test('spares a fork that had not been sent, and takes all from one made afterwards, in either order', async () => {
    for (const hearsFirst of [true, false]) {
      using here = testDatabase();
      using there = testDatabase();
      for (const db of [here, there]) store(db, 'parent', { ...SHARED, marzipan: PAST + 90_000 });
      store(there, 'older', { quokka: PAST, own: PAST + 120_000 }, OF_PARENT);
      erase(here, { chats: [idOf('parent')] });
      store(
        there,
        'younger',
        { ...SHARED, marzipan: PAST + 90_000, late: FUTURE },
        { ...OF_PARENT, agentTitle: 'marzipan' },
      );

      for (const isSent of [hearsFirst, !hearsFirst, hearsFirst])
        send(...((isSent ? [here, there] : [there, here]) as [never, never]));

      for (const db of [here, there]) {
        expect(held(db).older).toEqual(['quokka', 'own']);
        expect(held(db).younger.at(-1)).toBe('late');
        expect(await traces(db, 'marzipan')).toEqual([]);
      }
    }
  });

  test('leaves nothing to a copy with no turn of its own, nor to a fork that says it is younger', () => {
    using db = testDatabase();
    store(db, 'parent', SHARED);
    erase(db, { chats: [idOf('parent')] });
    store(db, 'copy', SHARED);
    store(db, 'fork', { ...SHARED, own: FUTURE }, { ...OF_PARENT, forkedAt: FUTURE });
    expect(held(db)).toEqual({ fork: ['own'] });
  });

  test('asks for a long fork again once it has shown that it is the older', () => {
    using db = testDatabase();
    store(db, 'parent', SHARED);
    erase(db, { chats: [idOf('parent')] });
    expect(store(db, 'fork', SHARED, OF_PARENT)).toEqual([]);
    expect(store(db, 'fork', { own: PAST + 120_000 }, OF_PARENT)).toEqual([idOf('fork')]);
    expect(store(db, 'fork', SHARED, OF_PARENT)).toEqual([]);
    expect(held(db)).toEqual({ fork: ['quokka', 'wombat', 'own'] });
  });
});

describe("a rescued prompt and its transcript's", () => {
  const TIMES = [PAST, PAST + 2_000, PAST + 4_000];
  const TEXTS = ['first', 'the code is quokka', 'third'];
  const rescuedId = (index: number) => `${STAND_IN}s:${nextPosition(0, TIMES[index]!)}`;
  function add(db, sessionId, ids, wait: number, facts) {
    const messages = TEXTS.map((text, index) => {
      const at = TIMES[index]! + (index > 0 ? wait : 0);
      return currentCleaner(db).message({
        id: ids(index),
        position: nextPosition(0, at),
        role: 'user',
        at,
        text,
      });
    });
    storeArrivals(db, [
      { chat: { id: idOf(sessionId), source: 'claude-code', sessionId, ...facts }, messages },
    ]);
  }
  const rescue = (db) => add(db, 's', rescuedId, 0, { promptsOnly: true });
  const transcribe = (db, wait = 300, session = 's') =>
    add(db, session, (index) => `uuid${index}`, wait, {
      promptsOnly: false,
      parentId: session === 's' ? undefined : idOf('s'),
    });
  const LEFT = ['first', 'third'];

  test.each([300, 600_000])('are one, also when the transcript has it %i ms later', (wait) => {
    using db = testDatabase();
    rescue(db);
    erase(db, { messages: [rescuedId(1)] });
    transcribe(db, wait);
    transcribe(db, wait, 'fork');
    expect(held(db)).toEqual({ s: LEFT, fork: LEFT });
  });

  test('go together, whichever is deleted, from a fork and the chat that it came from', () => {
    for (const id of [rescuedId(1), 'uuid1']) {
      using db = testDatabase();
      rescue(db);
      transcribe(db, 300, 'fork');
      erase(db, { messages: [id] });
      expect(held(db)).toEqual({ s: LEFT, fork: LEFT });
    }
  });

  test('stay gone when Rescue is switched on later, here or on another computer', () => {
    using here = testDatabase();
    using there = testDatabase();
    transcribe(here, 300, 'fork');
    erase(here, { messages: ['uuid1'] });
    send(here, there);
    for (const db of [here, there]) rescue(db);
    expect([held(here).s, held(there).s]).toEqual([LEFT, LEFT]);
  });

  test('go together between computers, in either order', () => {
    for (const hearsFirst of [true, false]) {
      using here = testDatabase();
      using there = testDatabase();
      rescue(here);
      transcribe(there);
      erase(here, { messages: [rescuedId(1)] });
      if (hearsFirst) send(here, there);
      send(there, here);
      send(here, there);
      expect([held(here), held(there)]).toEqual([{ s: LEFT }, { s: LEFT }]);
    }
  });

  test('are told apart by time alone when the erasure came with no description', () => {
    using db = testDatabase();
    transcribe(db);
    applyTombstones(db, [{ kind: 'message', id: rescuedId(1) }]);
    expect(held(db)).toEqual({ s: LEFT });
  });
});
