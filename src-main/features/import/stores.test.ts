import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import type { Agent } from '../../agents/agent.ts';
import { Transcript } from '../../agents/reading/transcript.ts';
import { agents } from '../../agents/registry.ts';
import { Bench } from './testing/bench.ts';

interface Row {
  id: string;
  role: string;
  at: number;
  text: string;
}

/** An agent with all its sessions in one database, which deletes the rows that are undone. */
const inOneDatabase: Agent = {
  ...agents.codex,
  open([root]) {
    const file = path.join(root!, 'all.db');
    function query<Result>(sql: string, ...values: unknown[]) {
      const db = new Sqlite(file, { readonly: true });
      try {
        return db.prepare(sql).all(...values) as Result[];
      } finally {
        db.close();
      }
    }
    return {
      list: () => ({
        sessions: query<{ id: string; version: string; modifiedAt: number; size: number }>(
          `SELECT session AS id, group_concat(id) AS version, max(at) AS modifiedAt, count(*) AS size
           FROM rows GROUP BY session`,
        ).map((session) => ({ ...session, paths: [file] })),
        problems: [],
      }),
      async *read(session, { quietSince }) {
        const transcript = new Transcript();
        transcript.erasesUndone = true;
        for (const { id, role, at, text } of query<Row>('SELECT * FROM rows WHERE session = ?', session.id)) {
          transcript[role === 'user' ? 'prompt' : 'remark'](id, at, text);
          if (role !== 'user') transcript.finishTurn();
          if (transcript.isFull) yield transcript.portion();
        }
        yield transcript.lastPortion(quietSince, false);
      },
    };
  },
};

function setUp() {
  const bench = new Bench({ codex: inOneDatabase });
  const file = bench.write('codex', 'all.db', '');
  let clock = Date.now() - 60_000;
  function run(sql: string, ...values: unknown[]) {
    const db = new Sqlite(file);
    db.prepare(sql).run(...values);
    db.close();
  }
  run('CREATE TABLE rows (session, id, role, at, text)');
  return Object.assign(bench, {
    file,
    say: (role: string, id: string, text = id) =>
      run('INSERT INTO rows VALUES (?, ?, ?, ?, ?)', 's', id, role, (clock += 10), text),
    drop: (...ids: string[]) => ids.forEach((id) => run('DELETE FROM rows WHERE id = ?', id)),
    undone: async () =>
      (await bench.import()).chat('codex', 's')!.messages.flatMap(({ id, undone }) => (undone ? id : [])),
  });
}

test('a message that vanishes from a store is undone, in whichever portion it was', async () => {
  using store = setUp();
  for (let turn = 0; turn < 12; turn++) {
    store.say('user', `ask ${turn}`);
    store.say('assistant', `reply ${turn}`, 'Passed. '.repeat(6000));
  }
  expect(await store.undone()).toEqual([]);
  const unchanged = () => store.db.column('SELECT revision FROM entries WHERE NOT undone ORDER BY position');
  const [revision] = unchanged();

  store.drop('ask 1', 'reply 1', 'ask 11', 'reply 11');
  store.say('user', 'still open');
  expect(await store.undone()).toEqual(['ask 1', 'reply 1', 'ask 11', 'reply 11']);
  expect(unchanged()[0]).toBe(revision);
  expect(store.texts('codex', 's')).not.toContain('still open');
});

test('a store that cannot be listed is reported, and stops no other agent', async () => {
  using store = setUp();
  fs.writeFileSync(store.file, 'Not a database. '.repeat(100));
  const session = store.claudeSession().turn('One', 'A');
  expect((await store.import()).texts('claude-code', session.id)).toEqual(['One', 'A']);
  expect(store.health('codex').problems).toMatchObject([
    { kind: 'unreadable', cause: 'It cannot be read: file is not a database.' },
  ]);
});
