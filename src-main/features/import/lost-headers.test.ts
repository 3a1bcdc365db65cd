import { describe, expect, test } from 'vitest';
import { toLines } from '#testing/sessions.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { send } from '../../archive/replica/testing/snapshot.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import { Bench, HOUR, RECORDINGS } from './testing/bench.ts';

const sessionId = '5f3a9c01-0000-4000-8000-000000000000';
const turn = (prompt: string, at: number) => [
  { id: prompt, type: 'user', content: [{ text: prompt }], timestamp: new Date(at) },
  { id: `${prompt} reply`, type: 'gemini', content: 'Fine.', model: 'm', timestamp: new Date(at + 1) },
];

test.each([
  ['stays deleted', true, []],
  ['goes on as one chat', false, [4]],
])('a session of Gemini CLI that loses its header %s', async (_, isDeleted, messageCounts) => {
  using bench = new Bench();
  const save = (records: object[]) =>
    bench.write('gemini-cli', 'tmp/demo/chats/session-2027-01-02T10-00-5f3a9c01.jsonl', toLines(records), {
      silentFor: HOUR,
    });
  const first = turn('First', Date.now() - 3 * HOUR);
  save([{ sessionId, projectHash: 'unknown' }, ...first]);
  const { id } = (await bench.import()).chat('gemini-cli', sessionId)!;
  if (isDeleted) erase(bench.db, { chats: [id] });

  save([...first, ...turn('Never read', Date.now() - 2 * HOUR)]);
  await bench.restart().import();
  expect(bench.db.column('SELECT message_count FROM chats')).toEqual(messageCounts);
});

describe.each([
  ['before', true],
  ['after', false],
])('a copy with a torn header, read %s a deletion arrives from another computer,', (_, isReadFirst) => {
  const torn = (bytes: Buffer | string) => bytes.toString().replace(/^.*/, '{"ty');
  const texts = ({ db }: Bench) => db.column('SELECT text FROM messages ORDER BY at');

  /** Deletes a chat here, imports what is on disk there, and gives what is then left on each. */
  async function afterDeleting(here: Bench, chat: string, there: Bench) {
    erase(here.db, { chats: [chat] });
    if (isReadFirst) send((await there.import()).db, here.db);
    send(here.db, there.db);
    send((await there.import()).db, here.db);
    expect(texts(here)).toEqual(texts(there));
    return texts(there);
  }

  describe('of Gemini CLI', () => {
    const start = Date.now() - 3 * HOUR;
    const forkId = '77777777-0000-4000-8000-000000000000';
    const addressOf = (id: string, at: number) =>
      `tmp/demo/chats/session-${new Date(at).toISOString().slice(0, 16).replace(':', '-')}-${id.slice(0, 8)}.jsonl`;
    const save = (bench: Bench, id: string, at: number, records: object[], change = String) =>
      bench.write('gemini-cli', addressOf(id, at), change(toLines([{ sessionId: id }, ...records])), {
        silentFor: HOUR,
      });
    const first = turn('First', start);
    const own = turn('Own', start + HOUR + 1);
    const content = `Imported session from /old/${addressOf(sessionId, start)}`;
    const notice = { id: 'import-1', type: 'info', content, timestamp: new Date(start + HOUR) };

    test.each([
      ['as it was', []],
      ['with turns that were never read', turn('Later', start + HOUR)],
    ])('goes %s, and stays gone', async (_, later) => {
      using here = new Bench();
      using there = new Bench();
      save(here, sessionId, start, first);
      save(there, sessionId, start, [...first, ...later], torn);
      expect(await afterDeleting(await here.import(), chatIdOf('gemini-cli', sessionId), there)).toEqual([]);
      save(there, sessionId, start, [...first, ...later, ...turn('Still later', Date.now())], torn);
      expect(texts(await there.import())).toEqual([]);
    });

    test.each([
      ['its notice', [notice]],
      ['no notice', []],
    ])('keeps its own turns if it is a fork with %s', async (_, opening) => {
      using here = new Bench();
      using there = new Bench();
      save(here, sessionId, start, first);
      save(there, forkId, start + HOUR, [...opening, ...first, ...own], torn);
      const left = await afterDeleting(await here.import(), chatIdOf('gemini-cli', sessionId), there);
      expect(left).toEqual(['Own', 'Fine.']);
    });

    test('keeps its own turns if it is the parent of a fork that was deleted without it', async () => {
      using here = new Bench();
      using there = new Bench();
      save(here, forkId, start + HOUR, [notice, ...first, ...own]);
      save(there, sessionId, start, [...first, ...turn('Later', start + HOUR / 2)], torn);
      const left = await afterDeleting(await here.import(), chatIdOf('gemini-cli', forkId), there);
      expect(left).toEqual(['Later', 'Fine.']);
    });

    test("is still its fork's parent", async () => {
      using bench = new Bench();
      save(bench, sessionId, start, first, isReadFirst ? torn : String);
      save(bench, forkId, start + HOUR, [notice, ...first, ...own]);
      await bench.import();
      save(bench, sessionId, start, first, torn);
      await bench.restart().import('again');
      const parents = bench.db.column('SELECT id FROM chats WHERE parent_id IS NULL');
      expect(parents).toEqual([bench.chat('gemini-cli', forkId)!.parentId]);
    });

    test('loses the turns of a deleted fork, and its parent none', async () => {
      using here = new Bench();
      using there = new Bench();
      for (const bench of [here, there]) {
        save(bench, sessionId, start, first);
        save(bench, forkId, start + HOUR, [notice, ...first, ...own], bench === there ? torn : String);
      }
      const left = await afterDeleting(await here.import(), chatIdOf('gemini-cli', forkId), there);
      expect(left).toEqual(['First', 'Fine.']);
    });
  });

  describe('of an old pi', () => {
    const old = RECORDINGS.filter((each) => each.agent === 'pi' && !each.file.includes(each.sessionId));
    const timestamp = new Date(Date.now() - HOUR);
    const later = toLines([{ type: 'message', timestamp, message: { role: 'user', content: 'Later' } }]);

    test.each(old)('loses what was deleted: $scenario', async (sample) => {
      using here = await new Bench().add(sample).import();
      using there = new Bench().add(sample, torn);
      expect(await afterDeleting(here, chatIdOf('pi', sample.sessionId), there)).toEqual([]);
    });

    test("keeps the turns that the deleted chat never held, as they may be its parent's", async () => {
      using here = await new Bench().add(old[0]!).import();
      using there = new Bench().add(old[0]!, (bytes) => torn(bytes) + later);
      expect(await afterDeleting(here, chatIdOf('pi', old[0]!.sessionId), there)).toEqual(['Later']);
    });
  });
});
