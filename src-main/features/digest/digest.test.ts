import { expect, test } from 'vitest';
import { DAY_MS } from '#shared/days.ts';
import { digestAsMarkdown } from '#shared/digest.ts';
import { Computer } from '#testing/computer.ts';
import { addChat, testDatabase } from '#testing/database.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import { modelServer } from '../assistant/testing/model-server.ts';
import { addMessages } from '../search/testing/finding.ts';
import { digestOf } from './digest.ts';

const run = (...steps: object[]) => ({ role: 'tools', text: 'Used tools', steps });

test('it says what was asked, made and left open in the period, and counts a fork only for its own turns', () => {
  using db = testDatabase();
  const url = 'https://github.com/acme/app/pull/7';
  const shared = [
    { id: 'old', text: 'An old question', at: Date.now() - 30 * DAY_MS },
    { id: 'ask', text: 'Add a <b>queue</b> for [jobs](x)' },
    {
      id: 'run',
      ...run(
        { kind: 'edit', detail: 'queue.ts' },
        { kind: 'command', detail: 'git commit', commits: [{ hash: '1a2b3c4', subject: 'Add a queue' }] },
        { kind: 'command', detail: 'gh pr create', pullRequests: [{ number: 7, url }] },
        { kind: 'command', detail: 'npm test', outcome: 'failed' },
        { kind: 'command', detail: 'git status', outcome: 'ok' },
      ),
    },
    {
      id: 'reply',
      role: 'assistant',
      text: 'It is **in**.\n\n## Next steps\n- Add retries\n\nShall I go on?',
    },
  ];
  const id = addMessages(db, 'one', shared, { folder: '/work/app', agentTitle: 'Queue' });
  addMessages(db, 'fork', [...shared, { text: 'Try it with Redis' }], {
    folder: '/work/fork',
    parentId: chatIdOf('codex', 'one'),
  });
  addChat(db, 'past', ['Long ago'], { folder: '/work/past', at: Date.now() - 8 * DAY_MS });

  const markdown = (project?: string) => digestAsMarkdown(digestOf(db, { since: '7d', project }));
  expect(markdown('APP').split('\n').slice(2)).toEqual([
    '## app',
    '',
    expect.stringContaining(`### [Queue](afterword://chat/${id}) · Codex`),
    '',
    String.raw`- **Asked:** Add a \<b>queue\</b> for \[jobs\](x)`,
    expect.stringContaining('- **Result:** It is in.'),
    `- **Pull requests:** [#7](${url})`,
    '- **Commits:** 1a2b3c4 Add a queue',
    '- **Files:** queue.ts',
    '- **Left open:** The last command failed: npm test',
    '- **Left open:** Add retries',
    '- **Left open:** Shall I go on?',
  ]);
  expect(markdown('fork')).toMatch(
    /\n\n- \*\*Asked:\*\* Try it with Redis\n- \*\*Left open:\*\* No answer to: Try it with Redis$/,
  );
  expect(markdown('/work/app')).toBe(markdown('app'));
  expect(() => markdown('/work/typo')).toThrow('no project or folder named /work/typo');
  expect(markdown('past')).toContain('No chat was active');
  expect(() => markdown('typo')).toThrow('no project or folder named typo');
  expect(() => digestOf(db, { since: 'whenever' })).toThrow('is not a time');
});

test.each([
  ['commit', ['git status', 'git add -A && git commit -m "Mend"'], 'The sail is mended.'],
  ['commit', ['git commit -m x', 'npm test'], 'Done.'],
  ['undo that', ['git checkout -- .'], 'Done.'],
  ['why?', [], 'Done.'],
  ['Commit it, and tell me what is left to do', ['git commit -m x'], 'Done.'],
])('after “%s” and %j, the result is “%s”', (prompt, commands, result) => {
  using db = testDatabase();
  addMessages(db, 'one', [
    { text: 'Mend the sail' },
    run({ kind: 'edit', detail: 'sail.ts' }),
    { role: 'assistant', text: 'The sail is mended.' },
    { text: prompt },
    run(...commands.map((detail) => ({ kind: 'command', detail }))),
    { role: 'assistant', text: 'Done.' },
  ]);
  expect(digestAsMarkdown(digestOf(db, { since: '7d' }))).toContain(`**Result:** ${result}\n`);
});

test('a prompt that is the title is not said twice', () => {
  using db = testDatabase();
  addChat(db, 'one', ['Mend the sail', 'Mended.']);
  expect(digestAsMarkdown(digestOf(db, { since: '7d' })).match(/Mend the sail/g)).toHaveLength(1);
});

test('the command needs no model, and one that polishes it sees a private project only when that is named', async () => {
  await using computer = new Computer();
  await using model = await modelServer();
  computer.claudeSession().turn('Mend the halyard', 'Mended');
  const hidden = computer.claudeSession({ cwd: '/home/dev/client' }).turn('Audit quokkamarzipan', 'Audited');
  await computer.importAll();
  await computer.serve();
  await computer.run(['move', hidden.id, 'Client']);
  await computer.run(['projects', 'private', 'Client']);
  expect(await computer.run(['digest'])).toMatch(/## Client \(private\)[^]*quokkamarzipan/);
  expect((await computer.attempt(['digest', '--polish'])).stderr).toContain('No model');

  await computer.call('assistant.setProvider', {
    provider: { kind: model.protocol, address: model.address, model: 'small' },
  });
  const sentFor = async (...more: string[]) => {
    await computer.run(['digest', '--polish', ...more]);
    return model.requests.at(-1).raw;
  };
  expect((await sentFor()).match(/halyard|quokkamarzipan/g)).toEqual(['halyard']);
  expect((await sentFor('--project', 'client')).match(/halyard|quokkamarzipan/g)).toEqual(['quokkamarzipan']);

  model.script({ say: ['<think>Hmm</think>\nI mended it.'] });
  expect(await computer.run(['digest', '--polish'])).toBe('I mended it.\n');
});
