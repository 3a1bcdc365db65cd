import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { Chat } from '#shared/model.ts';
import { Computer } from '#testing/computer.ts';
import { ReadDb } from '../../platform/database/database.ts';

const SESSIONS = 24;
const TURNS = 250;

/** Several batches' worth, with sessions that span batches. */
async function withLongHistory(computer: Computer) {
  for (let index = 0; index < SESSIONS; index++) {
    const session = computer.claudeSession();
    for (let turn = 0; turn < TURNS; turn++)
      session.turn(`Step ${turn}`, `Step ${turn} of ${index} passed. `.repeat(60));
  }
  await computer.run(['agents', 'enable', 'claude-code']);
}

async function holdings(computer: Computer) {
  const chats: Chat[] = await computer.chats();
  return {
    prompts: chats.map(({ messages }) =>
      messages.filter(({ role }) => role === 'user').map(({ text }) => text),
    ),
    messages: (await computer.json(['status'])).messages,
    hits: (await computer.json(['search', '"249 of 7"'])).length,
  };
}

const ALL_ONCE = {
  prompts: Array(SESSIONS).fill(Array.from({ length: TURNS }, (_, turn) => `Step ${turn}`)),
  messages: SESSIONS * TURNS * 2,
  hits: 1,
};

test('kill -9 in the middle of an import loses nothing and repeats nothing', async () => {
  await using computer = new Computer();
  await withLongHistory(computer);
  const key = Buffer.from(fs.readFileSync(path.join(computer.paths.keys, 'plain.key'), 'utf8'), 'hex');
  function stored() {
    const db = new ReadDb(computer.paths.database, key);
    const messages = db.value<number>('SELECT count(*) FROM messages')!;
    db.close();
    return messages;
  }
  for (let round = 0; round < 2; round++) {
    const before = stored();
    const child = computer.start(['import']);
    const exited = once(child, 'exit');
    while (child.exitCode === null && stored() === before) await sleep(2);
    child.kill('SIGKILL');
    // It died of the signal, with some of its work stored and some still to do.
    expect(await exited).toEqual([null, 'SIGKILL']);
    expect(stored()).toBeGreaterThan(before);
    expect(stored()).toBeLessThan(ALL_ONCE.messages);
  }
  await computer.run(['import']);
  expect(await holdings(computer)).toEqual(ALL_ONCE);
});

test.skipIf(process.platform === 'win32')(
  'a disk that fills stops the import, and the next one finishes it',
  async () => {
    await using computer = new Computer();
    await withLongHistory(computer);
    const { command } = computer;
    computer.command = ['sh', '-c', 'ulimit -f 4000 && exec "$0" "$@"', ...command];
    expect(await computer.attempt(['import'])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/disk/i),
    });
    computer.command = command;
    await computer.run(['import']);
    expect(await holdings(computer)).toEqual(ALL_ONCE);
  },
);

// Root reads everything, unless it gives that up.
const AS_ANYONE =
  process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
const canBeRefused = process.platform !== 'win32' && spawnSync('env', [...AS_ANYONE, 'true']).status === 0;

test.runIf(canBeRefused)(
  'an unreadable file is listed with its cause, and imported once it can be read',
  async () => {
    await using computer = new Computer();
    computer.command.unshift(...AS_ANYONE);
    const [locked] = ['Locked', 'Open'].map((prompt) => computer.claudeSession().turn(prompt, 'Yes'));
    fs.chmodSync(locked!.file, 0);
    await computer.run(['agents', 'enable', 'claude-code']);
    expect(await computer.attempt(['import'])).toMatchObject({
      status: 0,
      stderr: `${locked!.file}: It cannot be read: permission was denied.\n`,
    });
    expect(await computer.chats()).toMatchObject([{ title: 'Open' }]);

    fs.chmodSync(locked!.file, 0o600);
    expect(await computer.json(['import'])).toMatchObject({ newChats: 1, problems: [] });
  },
);

test('changing the settings in the middle of an import loses nothing', async () => {
  await using computer = new Computer();
  await withLongHistory(computer);
  await computer.serve();
  for (const enabled of [false, true, false, true]) {
    await computer.call('agents.configure', { agents: ['claude-code'], enabled });
  }
  const importing = computer.call('import.run');
  await computer.call('agents.configure', { agents: ['claude-code'], project: 'Inbox' });
  await importing;
  expect(await holdings(computer)).toEqual(ALL_ONCE);
});
