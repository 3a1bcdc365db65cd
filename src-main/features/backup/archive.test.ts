import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { toLines } from '#testing/sessions.ts';
import { addChats, archivedChat, fileIn, textsOf } from '#testing/workspaces.ts';

test('an export imports on another computer unchanged, and meets its own sessions without duplicates', async () => {
  await using old = new Computer().withRecordings();
  await using fresh = new Computer().withRecordings();
  await old.importAll();
  const chats = await old.chats();
  expect(chats.length).toBeGreaterThan(50);
  await addChats(fresh, ...chats);
  const portable = (all) => all.map((chat) => ({ ...chat, deviceId: null }));
  expect(portable(await fresh.chats())).toEqual(portable(chats));

  expect(await addChats(fresh, ...chats)).toEqual({ chats: 0, messages: 0 });
  await fresh.importAll();
  expect(await textsOf(fresh)).toEqual(await textsOf(old));
});

test('an archive fills gaps in order, and changes nothing that is here', async () => {
  await using computer = new Computer();
  const whole = archivedChat('a', ['one', 'two', 'three', 'four', 'five']);
  for (const message of whole.messages) message.at = whole.messages[0].at;
  await addChats(computer, { ...whole, title: 'Mine', messages: [whole.messages[0], whole.messages[3]] });
  whole.messages[3].text = 'an older wording';
  expect(await addChats(computer, whole)).toEqual({ chats: 0, messages: 3 });
  expect(await textsOf(computer)).toEqual({ a: ['one', 'two', 'three', 'four', 'five'] });
  expect(await computer.chats()).toMatchObject([{ title: 'Mine' }]);
});

test('rescued prompts in an archive are not added beside their transcript', async () => {
  await using computer = new Computer();
  const rescued = archivedChat('a', ['one'], { promptsOnly: true });
  rescued.messages[0].id = 'stand-in:a:1';
  await addChats(computer, archivedChat('a', ['one', 'two']));
  expect(await addChats(computer, rescued)).toEqual({ chats: 0, messages: 0 });
});

test('an archive is redacted, and brings back nothing that was erased or excluded', async () => {
  await using computer = new Computer();
  const token = ['ghp', 'R4nd0mT41l'.repeat(3) + 'x7Qw2Z'].join('_');
  const chats = [archivedChat('a', ['regretted opening', 'kept']), archivedChat('b', ['gone'])];
  await addChats(computer, ...chats);
  await computer.run(['delete', '--message', 'a/0', '--yes']);
  await computer.run(['delete', '--chat', 'b', '--yes']);
  await computer.run(['forget', '--yes'], { input: 'marzipan' });
  await computer.run(['exclude', computer.home]);

  const leaky = archivedChat('c', [`use ${token}`, 'marzipan'], { branch: token, project: 'marzipan' });
  await addChats(computer, ...chats, leaky, archivedChat('d', ['private'], { folder: computer.home }));
  expect(await textsOf(computer)).toEqual({ a: ['kept'], c: ['use [secret removed]', '[secret removed]'] });
  expect(await computer.run(['export'])).not.toMatch(/ghp_|marzipan|regretted/);
});

test('line ends, byte order marks and blank lines make no difference', async () => {
  await using computer = new Computer();
  const lines = [archivedChat('a', ['one\u2028two']), archivedChat('b', ['three'])].map((chat) =>
    JSON.stringify(chat),
  );
  await computer.run(['import-archive', fileIn(computer, 'saved', `\uFEFF${lines.join('\r\n\r\n\uFEFF')}`)]);
  expect(await textsOf(computer)).toEqual({ a: ['one\u2028two'], b: ['three'] });
});

test('a time may be written as Python and SQL print it', async () => {
  await using computer = new Computer();
  const messages = [{ id: 'm', role: 'user', text: 'one', at: '2026-05-04 09:30:00+0200' }];
  await addChats(computer, archivedChat('a', [], { messages }));
  expect(await computer.chats()).toMatchObject([{ messages: [{ at: '2026-05-04T07:30:00.000Z' }] }]);
});

test('a bad line is named, and nothing is imported', async () => {
  await using computer = new Computer();
  const good = toLines([archivedChat('a', ['fine'])]);
  const undated = toLines([
    archivedChat('b', [], { messages: [{ id: 'm', role: 'user', text: '', at: 'noon' }] }),
  ]);
  const errorFor = async (content: string | Uint8Array) =>
    (await computer.attempt(['import-archive', fileIn(computer, 'bad', content)])).stderr;
  expect(await errorFor(`${good}{"id": "cut`)).toContain('line 2 is not JSON');
  expect(await errorFor(good + undated)).toContain('line 2 has no valid messages[0].at');
  expect(await errorFor(Buffer.from(`\uFEFF${good}`, 'utf16le'))).toContain('not UTF-8');
  expect(await computer.chats()).toEqual([]);
});

test('input past a limit is refused, with its line', async () => {
  await using computer = new Computer();
  await computer.serve();
  const chat = (messages: string) => `{"id":"b","source":"codex","messages":[${messages}]}`;
  const message = (rest: string) => `{"id":"m","role":"user","at":"2026-01-01T00:00:00Z","text":""${rest}}`;
  const many = (item: string, times: number) => `${item},`.repeat(times) + item;
  const projects = Array.from({ length: 1001 }, (_, index) =>
    archivedChat(`${index}`, [], { project: `${index}` }),
  );
  const cases = {
    'line 2 has no valid messages[0].id': chat(many('{}', 1e6)),
    'line 2 has no valid messages[0].steps[0].kind': chat(message(`,"steps":[${many('{}', 1e6)}]`)),
    'line 2 has more than 1,000 items in messages[0].sources': chat(
      message(`,"sources":[${many('"a"', 1e6)}]`),
    ),
    'line 2 holds more than 3,000,000 values': chat(many('0', 3e6)),
    'line 2 is nested more than 64 levels deep': chat('['.repeat(1e6)),
    'line 2 has more than 10,000,000 characters in messages[0].text': chat(
      message(`,"text":"${'[{,'.repeat(4e6)}"`),
    ),
    'line 102 repeats a chat more than 100 times': `${chat('')}\n`.repeat(101),
    'line 1002 takes the file past 1,000 projects': toLines(projects),
  };
  for (const [refusal, lines] of Object.entries(cases)) {
    const file = fileIn(computer, 'huge', toLines([archivedChat('a', ['fine'])]) + lines);
    await expect(computer.call('archive.import', { file })).rejects.toThrow(refusal);
  }
  expect(await computer.chats()).toEqual([]);
});

test('an export of many pages holds each chat once, on stdout and in a file', async () => {
  await using computer = new Computer();
  const ids = Array.from({ length: 120 }, (_, index) => `chat-${index}-`);
  await addChats(computer, ...ids.map((id) => archivedChat(id, [`${id} ${'long '.repeat(9000)}`])));
  expect((await computer.chats()).map(({ id }) => id)).toEqual(ids);

  await computer.serve();
  const file = fileIn(computer, 'export.md');
  expect(await computer.call('archive.save', { format: 'markdown', chats: ids, file })).toEqual({
    chats: 120,
  });
  expect(fs.readFileSync(file, 'utf8')).toBe(await computer.run(['export', '--format', 'markdown']));
  expect(await computer.attempt(['export', 'chat-1-', 'nothing'])).toMatchObject({ status: 1, stdout: '' });
});
