import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { SECRET_MARK } from '#shared/model.ts';
import { Computer } from '#testing/computer.ts';
import { rareWord } from '#testing/on-disk.ts';
import { backUp, fileIn, leftOnDisk, withPassphrase } from '#testing/workspaces.ts';
import { ClaudeScript } from '../import/testing/claude-script.ts';
import { folderStore } from '../sync/stores/folder.ts';
import { decryptAll } from '../sync/testing/device.ts';

const keep = (computer: Computer, ...choice: string[]) =>
  computer.attempt(['agents', 'enable', 'claude-code', '--keep', ...choice]);

/** Two computers that sync. The first has kept an error and a diff, and has a scheduled backup of them. */
async function withKeptWork(more: (script: ClaudeScript) => unknown = () => {}) {
  const held = new AsyncDisposableStack();
  const [a, b] = [held.use(new Computer()), held.use(new Computer())];
  const words = { error: rareWord(), diff: rareWord(), subject: rareWord() };
  const script = new ClaudeScript(a.claudeSession())
    .user('Fix it')
    .fail('make', `error: ${words.error} broke`)
    .edit('a.ts', 'old', `first(${words.diff})\nsecond()`)
    .run('git commit', `[main 1a2b3c4] Mend ${words.subject}`);
  more(script);
  script.reply('Fixed');
  await keep(a, 'work');
  await a.run(['import']);
  await a.run(['backups', '--now']);
  const vault = path.join(a.home, 'vault');
  const { recoveryKey } = await a.json(['sync', 'create', vault]);
  await b.run(['sync', 'join', vault], { input: recoveryKey });

  /** After both have synced: where each of these words still is. */
  async function placesOf(...sought: string[]) {
    for (const computer of [a, b, a]) await computer.run(['sync']);
    const inText = (text: string) => sought.filter((word) => text.includes(word));
    const { backups } = await a.json(['backups']);
    const doctor = await Promise.all(sought.map((input) => a.attempt(['doctor', '--find'], { input })));
    return {
      pages: leftOnDisk(a, sought),
      otherPages: leftOnDisk(b, sought),
      store: inText(await decryptAll(folderStore(vault), recoveryKey)),
      exported: inText(await b.run(['export', '--format', 'jsonl'])),
      backups: sought.filter((_, index) => doctor[index].stdout.includes(path.basename(backups[0].file))),
    };
  }
  return Object.assign(held, { a, b, words, script, placesOf });
}

const everywhere = (...words: string[]) => ({
  pages: words,
  otherPages: words,
  store: words,
  exported: words,
  backups: words,
});

test('kept work travels, and neither credentials nor other output are stored anywhere', async () => {
  const token = `ghp_${randomBytes(60).toString('base64').replace(/\W/g, '').slice(0, 36)}`;
  const unkept = rareWord();
  await using setup = await withKeptWork((script) =>
    script
      .fail('push', `error: bad token ${token}`)
      .edit('b.ts', '', `const token = '${token}';`)
      .edit('.env', '', `NAME=${unkept}`)
      .run('cat notes', unkept)
      .fail('cat notes gone', `${unkept}\ncat: gone: No such file`),
  );
  const { a, b, words, placesOf } = setup;
  expect(await placesOf(words.error, words.diff, token, unkept)).toEqual(everywhere(words.error, words.diff));
  expect(await b.chats()).toEqual(await a.chats());
  expect(await a.json(['secrets'])).toContainEqual(expect.objectContaining({ times: 2 }));
});

test('Remove everywhere reaches errors, diffs and subjects, also across the lines of a diff', async () => {
  await using setup = await withKeptWork();
  const { a, b, words, placesOf } = setup;
  for (const input of [words.error, words.subject]) await a.run(['forget', '--yes'], { input });
  await b.run(['forget', '--yes'], { input: `${words.diff})\nsecond` });
  await a.run(['import', '--recheck']);
  expect(await placesOf(...Object.values(words))).toEqual(everywhere());
  expect((await b.chats())[0].messages[1].steps[1].diff).toBe(`-old\n+first(${SECRET_MARK}()`);
});

test('deleting a run of tools takes its kept work', async () => {
  await using setup = await withKeptWork();
  const { a, words, placesOf } = setup;
  await a.run(['delete', '--message', (await a.chats())[0].messages[1].id, '--yes']);
  await keep(a, 'conversation');
  await keep(a, 'work');
  await a.run(['import']);
  expect(await placesOf(...Object.values(words))).toEqual(everywhere());
});

test('erasing what was kept holds against import, sync, a restore and an export, until it is chosen anew', async () => {
  await using setup = await withKeptWork();
  const { a, b, words, placesOf } = setup;
  const backup = await backUp(a);
  const exported = fileIn(a, 'chats.jsonl', await a.run(['export', '--format', 'jsonl']));
  expect((await keep(a, 'conversation')).stderr).toContain('2 steps are still stored. Add --erase');
  expect((await keep(a, 'conversation', '--erase')).stderr).toContain(
    'Erased the diffs and errors of 2 steps.',
  );

  await a.run(['import', '--recheck']);
  await a.run(['restore', backup, '--yes'], withPassphrase);
  await b.run(['sync']);
  await a.run(['import-archive', exported]);
  expect(await placesOf(...Object.values(words))).toEqual(everywhere(words.subject));

  await using fresh = new Computer();
  await keep(fresh, 'conversation', '--erase');
  await fresh.run(['import-archive', exported]);
  expect(leftOnDisk(fresh, Object.values(words))).toEqual([words.subject]);

  await keep(a, 'work');
  await a.run(['import']);
  await a.run(['restore', backup, '--yes'], withPassphrase);
  expect(await placesOf(words.diff)).toEqual({ ...everywhere(words.diff), backups: [] });
});

test('an export brings kept work whole, and a chat whose file is gone is continued with it', async () => {
  await using setup = await withKeptWork();
  const { a, b, words } = setup;
  await using fresh = new Computer();
  await fresh.run([
    'import-archive',
    fileIn(fresh, 'chats.jsonl', await a.run(['export', '--format', 'jsonl'])),
  ]);
  const [{ id, messages }] = await fresh.chats();
  expect(messages).toEqual((await a.chats())[0].messages);
  expect(await a.run(['export', '--format', 'markdown'])).toContain(`      +first(${words.diff})`);

  const { file } = await b.json(['continue', id, '--in', 'claude-code', '--folder', b.home]);
  const written = fs.readFileSync(file, 'utf8');
  expect(Object.values(words).filter((word) => !written.includes(word))).toEqual([]);
  expect(written).toContain('"is_error":true');
});
