import fs from 'node:fs';
import path from 'node:path';
import { generateX25519Identity } from 'age-encryption';
import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';

test('the recorded sessions of both agents arrive exactly, and are one chat where both computers import them', async () => {
  await using a = new Computer().withRecordings();
  await using b = new Computer();
  await a.importAll();
  const { recoveryKey } = await a.json(['sync', 'create', 'vault']);
  const saved = `\uFEFF# My key\r\n${recoveryKey.toLowerCase()}\r\n\r\n`;
  const joined = await b.attempt(['sync', 'join', path.join(a.home, 'vault')], { input: saved });

  const chatsOf = async (computer: Computer) =>
    (await computer.chats()).toSorted((x, y) => x.id.localeCompare(y.id));
  const chats = await chatsOf(a);
  expect(joined).toMatchObject({ status: 0, stderr: `Signed in. ${chats.length} new chats arrived.\n` });
  expect(chats.length).toBeGreaterThan(50);
  expect(await chatsOf(b)).toEqual(chats);
  expect(await b.json(['notes'])).toMatchObject(
    (await a.json(['notes'])).map(({ text }: { text: string }) => ({ text })),
  );

  await b.withRecordings().importAll();
  for (const computer of [b, a]) await computer.run(['sync']);
  expect(await chatsOf(a)).toEqual(chats);
  expect(await chatsOf(b)).toEqual(chats);
});

test('a new turn and an erasure reach a second running computer by themselves', async () => {
  await using a = new Computer();
  await using b = new Computer();
  const session = a.claudeSession().turn('First', 'Noted');
  await a.importAll();
  await Promise.all([a.serve(), b.serve()]);
  const location = path.join(a.home, 'vault');
  const { recoveryKey } = await a.json(['sync', 'create', location, '--name', 'Desk']);
  await b.run(['sync', 'join', location, '--name', 'Laptop'], { input: recoveryKey });
  const messages = async (computer: Computer) =>
    (await computer.call('chats.get', { chat: session.id })).messages;

  session.turn('It is quokkamarzipan', 'Noted again');
  await expect.poll(() => messages(b)).toHaveLength(4);
  await b.run(['delete', '--message', (await messages(b))[2]!.id, '--yes']);
  await expect.poll(() => messages(a)).toHaveLength(3);
  await expect.poll(() => b.run(['sync', 'status'])).not.toContain('waiting for');
  await a.run(['import', '--recheck']);
  for (const computer of [a, b]) await computer.run(['doctor', '--find'], { input: 'quokkamarzipan' });

  await a.run(['sync', 'devices', 'rename', 'laptop', 'Old laptop']);
  expect(await a.run(['sync', 'devices'])).toMatch(/Desk .*this computer.*\n.*Old laptop/);
  const changed = await a.json(['sync', 'devices', 'remove', 'Old laptop', '--yes']);
  expect(await a.json(['sync', 'key'])).toEqual(changed);
  await expect.poll(() => b.run(['sync', 'status'])).toContain('This computer was removed');
  await b.run(['sync', 'sign-out', '--yes']);
  expect(await b.json(['sync', 'status'])).toBeNull();
});

test('mistakes get an error that names the cause, and change nothing', async () => {
  await using a = new Computer();
  await using b = new Computer();
  const vault = path.join(a.home, 'vault');
  const { recoveryKey } = await a.json(['sync', 'create', vault]);
  fs.writeFileSync(path.join(b.home, 'file'), '');
  const mistakes: [string[], string, string][] = [
    [[], '', 'no account'],
    [['stauts'], '', 'stauts'],
    [['create', vault], '', 'already holds an account'],
    [['create', 'file'], '', 'not a folder'],
    [['create', 'ftp://nas.example/chats'], '', 's3://bucket/prefix'],
    [['create', 's3://bucket'], '', 'AWS_ACCESS_KEY_ID'],
    [['join', 'elsewhere'], recoveryKey, 'no Afterword account'],
    [['join', vault], recoveryKey.slice(0, -1), 'typing error'],
    [['join', vault], await generateX25519Identity(), 'does not open'],
  ];
  for (const [args, input, cause] of mistakes) {
    const { status, stderr } = await b.attempt(['sync', ...args], { input });
    expect([status === 0, stderr]).toEqual([false, expect.stringContaining(cause)]);
  }
  expect(await b.json(['sync', 'status'])).toBeNull();
  expect((await a.attempt(['sync', 'create', 'other'])).stderr).toContain('Sign out first');
});
