import { expect, test } from 'vitest';
import { agents } from '../../agents/registry.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { send } from '../../archive/replica/testing/snapshot.ts';
import { Bench } from './testing/bench.ts';
import { ClaudeScript } from './testing/claude-script.ts';

test('a better parser reads the files again, and brings back nothing that was deleted', async () => {
  using bench = new Bench();
  const session = bench.claudeSession().turn('Keep', 'Delete me');
  const [, unwanted] = (await bench.import()).chat('claude-code', session.id)!.messages;
  erase(bench.db, { messages: [unwanted!.id] });
  bench.db.run('UPDATE sources SET parser = ?', agents['claude-code'].parserVersion - 1);
  bench.db.run('UPDATE chats SET folder = NULL');
  await bench.import();
  expect(bench.chat('claude-code', session.id)).toMatchObject({
    folder: session.cwd,
    messages: [{ text: 'Keep' }],
  });
});

test("an earlier parser's wording from another computer gives way on both", async () => {
  using here = new Bench();
  using there = new Bench();
  const session = here.claudeSession().turn('A prompt', 'A reply');
  send((await here.import()).db, there.db);
  there.db.run("UPDATE messages SET text = 'Boilerplate. A prompt' WHERE role = 'user'");
  send(there.db, here.db);
  send((await here.import()).db, there.db);
  for (const bench of [here, there])
    expect(bench.texts('claude-code', session.id)).toEqual(['A prompt', 'A reply']);
});

test('a better reader brings back no chat whose messages were all deleted', async () => {
  using bench = new Bench();
  const session = bench.claudeSession();
  new ClaudeScript(session).user('Plan').call('ExitPlanMode', { plan: '# Found later' }).reply('Done');
  const { messages } = (await bench.import()).chat('claude-code', session.id)!;
  bench.db.run("DELETE FROM messages WHERE id LIKE '%:plan'");
  erase(bench.db, { messages: messages.flatMap(({ id }) => (id.endsWith(':plan') ? [] : id)) });
  bench.db.run('UPDATE sources SET parser = 1');
  expect((await bench.import()).chat('claude-code', session.id)).toBeUndefined();
});

test("an earlier parser's wording gives way though it was cleaned on arrival", async () => {
  using here = new Bench();
  using there = new Bench();
  const prompt = `Use ghp_${'x7Kq2m'.repeat(6)}`;
  const session = here.claudeSession().turn(prompt, 'A reply');
  send((await here.import()).db, there.db);
  there.db.run("UPDATE messages SET text = ?, secrets = NULL WHERE role = 'user'", `Boilerplate. ${prompt}`);
  send(there.db, here.db);
  expect((await here.import()).texts('claude-code', session.id)).toEqual(['Use [secret removed]', 'A reply']);
});
