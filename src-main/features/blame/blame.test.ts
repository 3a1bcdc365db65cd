import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { configure } from '../import/settings.ts';
import { Bench, HOUR } from '../import/testing/bench.ts';
import { ClaudeScript } from '../import/testing/claude-script.ts';
import { blame } from './blame.ts';

const RETRY = [
  'function retry(job) {',
  '  const pause = backoff(job.attempts);',
  '  return sleep(pause);',
  '}',
];
const BY_HAND = 'export const written = byHand(today);';

/** A repository, and chats in it that each began some hours ago. */
function project(keep: string) {
  const bench = new Bench();
  configure(bench.db, { agents: ['claude-code'], keep });
  const cwd = path.join(bench.home, 'app');
  fs.mkdirSync(cwd);
  function git(hoursAgo: number, ...args: string[]) {
    const date = new Date(Date.now() - hoursAgo * HOUR).toISOString();
    const env = { PATH: process.env.PATH, HOME: bench.home, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd,
      env,
      encoding: 'utf8',
    });
  }
  git(0, 'init', '-qb', 'main');
  return Object.assign(bench, {
    git,
    commit: (hoursAgo: number, subject: string) => (
      git(0, 'add', '.'),
      git(hoursAgo, 'commit', '-m', subject)
    ),
    save: (name: string, ...lines: string[]) =>
      fs.writeFileSync(path.join(cwd, name), `${lines.join('\r\n')}\r\n`),
    asked: (hoursAgo: number, prompt: string, folder = cwd) =>
      new ClaudeScript(bench.claudeSession({ cwd: folder, at: Date.now() - hoursAgo * HOUR })).user(prompt),
    blamed: (name: string, first?: number, last?: number, scope = {}) =>
      blame(bench.db, { file: path.join(cwd, name), first, last }, scope).changes.map(
        ({ prompt, evidence, lines }) => `${prompt}: ${evidence} ${lines.join(' ')}`.trim(),
      ),
  });
}

test('kept edits are found after moving and indenting, and lines of other hands are left unexplained', async () => {
  using app = project('work');
  app.asked(5, 'Add').edit('a.js', '', RETRY.join('\n')).reply('Added');
  app.asked(4, 'Indent').edit('a.js', RETRY[1], `    ${RETRY[1]}`).reply('Indented');
  app.asked(3, 'Wait').edit('a.js', RETRY[2], '  return await sleep(pause * 2);').reply('Waits');
  app.asked(2, 'Elsewhere', '/other').edit('a.js', '', BY_HAND).reply('Done');
  app.save(
    'a.js',
    BY_HAND,
    'if (ready) {',
    `\t${RETRY[0]}`,
    `\t${RETRY[1]}`,
    '\treturn await sleep(pause*2)',
    '\t}',
    '}',
  );
  await app.import();
  expect(app.blamed('a.js', 3, 5)).toEqual(['Wait: content 5,5', 'Add: content 3,4']);
  expect([1, 2, 7].flatMap((line) => app.blamed('a.js', line))).toEqual([]);
  expect(app.blamed('a.js')).toEqual(['Wait: content 5,5', 'Indent: path', 'Add: content 3,4']);
});

test('a file is known by any path to it, also from a chat that worked elsewhere', async () => {
  using app = project('work');
  const edit = (hoursAgo: number, prompt: string, folder: string, file: string) =>
    app.asked(hoursAgo, prompt, path.join(app.home, folder)).edit(file, '', prompt).reply('Done');
  edit(5, 'Below', 'app/lib', '../a.js');
  edit(4, 'Above', '.', 'app/a.js');
  edit(3, 'Beside', 'other', '../app/a.js');
  edit(2, 'Namesake', 'other', 'app/a.js');
  app.save('a.js', BY_HAND);
  await app.import();
  expect(app.blamed('a.js')).toEqual(['Beside: path', 'Above: path', 'Below: path']);
});

test('a chat did not write a line that was committed before, however alike its own was', async () => {
  using app = project('work');
  app.save('a.js', ...RETRY);
  app.commit(9, 'Begin');
  app.asked(5, 'On another branch').edit('a.js', '', RETRY.join('\n')).reply('Added');
  await app.import();
  expect(app.blamed('a.js', 1, 4)).toEqual([]);
});

test('code that moved to another file is followed, and a copy is not', async () => {
  using app = project('work');
  app.asked(5, 'Add').edit('a.js', '', RETRY.join('\n')).reply('Added');
  for (const name of ['a.js', 'b.js']) app.save(name, ...RETRY);
  await app.import();
  expect(app.blamed('b.js', 2)).toEqual([]);
  app.save('a.js', BY_HAND);
  expect(app.blamed('b.js')).toEqual(['Add: content 1,4']);
});

test('without kept edits, git leads to the chat, also after a rebase', async () => {
  using app = project('conversation');
  app.save('a.js', BY_HAND);
  app.commit(9, 'Begin');
  app.save('a.js', BY_HAND, ...RETRY);
  app.asked(5, 'Add').edit('a.js', '', '').run('git commit', app.commit(4.99, 'Retry jobs')).reply('Added');
  app.save('a.js', BY_HAND, ...RETRY, 'uncommitted();');
  await app.import();
  expect([1, 3, 6].map((line) => app.blamed('a.js', line))).toEqual([[], ['Add: commit 3,3'], []]);

  app.git(0, 'commit', '--amend', '-m', 'Retry jobs', '-m', 'With a body');
  app.asked(1, 'Later').edit('a.js', '', '').reply('Edited');
  await app.import();
  expect(app.blamed('a.js', 2, 6)).toEqual(['Add: commit 2,5']);
  expect(app.blamed('a.js')).toEqual(['Later: path', 'Add: commit 2,5']);
  const file = path.join(app.home, 'app/a.js');
  expect(blame(app.db, { file, first: 6 })).toEqual({ changes: [], unexplained: [[6, 6]], untracedChats: 2 });
});

test('without kept edits, a commit names nobody if it may hold the work of another chat', async () => {
  using app = project('conversation');
  const opened = (number: number) => `https://example.com/a/b/pull/${number}`;
  app.save('a.js', ...RETRY);
  app.asked(9, 'Write').edit('a.js', '', '').reply('Written');
  app.asked(8, 'Commit').run('git commit', app.commit(7.99, 'Retry jobs')).reply('Done');
  app.save('b.js', ...RETRY);
  app.save('c.js', '', BY_HAND, '', BY_HAND);
  app.asked(6, 'Open').edit('b.js', '', '').run('gh pr create', opened(4)).reply('Opened');
  app.commit(5, 'Retry more (#4)');
  await app.import();
  expect(['a.js', 'b.js', 'c.js'].map((name) => app.blamed(name, 2))).toEqual([[], ['Open: commit 2,2'], []]);
  expect(blame(app.db, { file: path.join(app.home, 'app/c.js') }).unexplained).toEqual([[2, 4]]);

  app.asked(5.5, 'Review').edit('b.js', '', '').run('git commit', '[fix 1a2b3c4] Mend').reply('Mended');
  await app.import();
  expect(app.blamed('b.js', 2)).toEqual([]);
});

test('a chat that only committed a line did not make it, and a scope hides chats and prompts', async () => {
  using app = project('work');
  app.save('a.js', BY_HAND, ...RETRY);
  const { session } = app
    .asked(5, 'Add')
    .edit('a.js', '', RETRY.join('\n'))
    .run('git commit', app.commit(5, 'All'))
    .reply('Added');
  await app.import();
  expect(app.blamed('a.js', 1)).toEqual([]);
  expect(app.blamed('a.js', 2, 2, { chats: [['source != ?', 'claude-code']] })).toEqual([]);
  const [prompt, run] = app.chat('claude-code', session.id).messages;
  expect(app.blamed('a.js', 2, 2, { withoutMessages: [prompt.id] })).toEqual(['null: content 2,2']);
  expect(app.blamed('a.js', 2, 2, { withoutMessages: [run.id] })).toEqual([]);
});

test('the command and the MCP tools give the prompt and the reason, and name what is wrong', async () => {
  await using computer = new Computer();
  const session = computer.claudeSession({ cwd: computer.home });
  new ClaudeScript(session)
    .user('Stop the retry storm')
    .call('Read', { file_path: path.join(computer.home, 'a.js') })
    .result()
    .reply('Retries need a pause', 'tool_use')
    .edit('a.js', '', RETRY.join('\n'))
    .edit(`${'long/'.repeat(200)}b.js`, '', '')
    .reply('Done');
  fs.writeFileSync(path.join(computer.home, 'a.js'), [...RETRY, BY_HAND].join('\n'));
  await computer.run(['agents', 'enable', 'claude-code', '--keep', 'work']);
  await computer.run(['import']);
  await computer.serve();

  const [{ id, title, messages }] = await computer.chats();
  expect(await computer.json(['blame', 'a.js:2-3'])).toMatchObject([
    { chatId: id, sessionId: session.id, messageId: messages[3].id, title, at: messages[3].at },
  ]);
  expect(await computer.run(['blame', 'a.js:2'])).toMatch(
    /Wrote line 2\n.*Stop the retry storm\n.*Retries need a pause/,
  );
  expect(await computer.run(['blame', 'a.js:5'])).toBe('No chat is known to have made line 5.\n');
  for (const [place, cause] of [
    ['a.js:9', 'only 5 lines'],
    ['a.js:3-2', 'before the first'],
    ['b.js', 'no file'],
    ['.', 'not a file'],
  ])
    expect((await computer.attempt(['blame', place])).stderr).toContain(cause);

  await computer.run(['connect', 'claude-code', '--yes']);
  const [call, asker] = [computer.callAs('agent'), { agent: 'claude-code', cwd: computer.home }];
  expect(await call('memory.blame', { path: 'a.js', line: 2, asker })).toMatch(
    /Wrote line 2[^]*Retries need a pause/,
  );
  expect(await call('memory.blame', { path: 'a.js', lastLine: 5, asker })).toContain('have made line 5');
  expect(await call('memory.file_history', { path: 'a.js', asker })).toContain('edited a.js');
});
