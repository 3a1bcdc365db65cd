import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';

async function withHistory() {
  const computer = new Computer();
  const pool = computer.claudeSession().turn('Size the pool', 'The pool holds \x1b[2Jtwenty.');
  const push = computer.claudeSession().turn('Empty the pool', 'Never push --force there.');
  await computer.importAll();
  return Object.assign(computer, { pool, push });
}

test('search prints hits as JSON or for people, and takes dashes as part of the query', async () => {
  await using computer = await withHistory();
  const sessionsFor = async (...words) =>
    (await computer.json(['search', ...words])).map((hit) => hit.sessionId);

  expect(await computer.json(['search', 'twenty holds'])).toMatchObject([
    {
      chatId: expect.any(String),
      messageId: expect.any(String),
      sessionId: computer.pool.id,
      title: 'Size the pool',
    },
  ]);
  expect(await sessionsFor('pool', '--limit', '1')).toHaveLength(1);
  expect(await sessionsFor('pool', '-holds')).toEqual([computer.push.id]);
  expect(await sessionsFor('--force')).toEqual([computer.push.id]);

  const printed = await computer.run(['search', 'holds']);
  expect(printed).toMatch(/Claude Code {2}Size the pool\n {2}The pool holds /);
  expect(printed).not.toContain('\x1b');
  expect(await computer.attempt(['search', 'windmill'])).toEqual({
    status: 0,
    stdout: '',
    stderr: 'Nothing matches.\n',
  });
});

test('search - answers each line with one line, whatever the line is', async () => {
  await using computer = await withHistory();
  const input = '\ufeffpool\r\n\n"\nnever\u2028push\nwindmill';
  const lines = (await computer.run(['search', '-', '--json'], { input })).trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line).length)).toEqual([2, 0, 0, 1, 0]);
});
