import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { toLines } from '#testing/sessions.ts';
import { CodexThread } from './testing/bench.ts';

async function serving(computer: Computer) {
  await computer.run(['agents', 'enable', 'claude-code', 'codex']);
  await computer.serve();
}

/** To be polled. Polling gives up before the slow rescan, so only a watch or a timer can satisfy it. */
function textsOf(computer: Computer, chat: string) {
  return async () => (await computer.call('chats.get', { chat })).messages.map(({ text }) => text);
}

const hasNamespaces = spawnSync('unshare', ['-r', 'true']).status === 0;

describe('live import', () => {
  test("starts with an agent's first session, in folders that did not exist", async () => {
    await using computer = new Computer();
    computer.env.CODEX_HOME = path.join(computer.home, 'not/yet/.codex');
    await serving(computer);
    const session = computer.claudeSession().turn('One', 'A');
    const thread = new CodexThread(path.dirname(computer.env.CODEX_HOME)).turn('Two', 'B');
    await expect.poll(textsOf(computer, session.id)).toEqual(['One', 'A']);
    await expect.poll(textsOf(computer, thread.id)).toEqual(['Two', 'B']);

    session.turn('Three', 'C');
    thread.turn('Four', 'D');
    await expect.poll(textsOf(computer, session.id)).toEqual(['One', 'A', 'Three', 'C']);
    await expect.poll(textsOf(computer, thread.id)).toEqual(['Two', 'B', 'Four', 'D']);
  });

  test('follows links, and a folder that is removed and made again', async () => {
    await using computer = new Computer();
    const [root, projects] = ['root', 'projects'].map((name) =>
      fs.mkdtempSync(path.join(computer.home, name)),
    );
    fs.symlinkSync(root!, path.join(computer.home, '.claude'));
    fs.symlinkSync(projects!, path.join(root!, 'projects'));
    const first = computer.claudeSession().turn('One', 'A');
    await serving(computer);
    await expect.poll(textsOf(computer, first.id)).toEqual(['One', 'A']);
    first.turn('Two', 'B');
    await expect.poll(textsOf(computer, first.id)).toEqual(['One', 'A', 'Two', 'B']);

    fs.rmSync(path.dirname(first.file), { recursive: true });
    const second = computer.claudeSession().turn('Three', 'C');
    await expect.poll(textsOf(computer, second.id)).toEqual(['Three', 'C']);
    second.turn('Four', 'D');
    await expect.poll(textsOf(computer, second.id)).toHaveLength(4);
    await expect.poll(textsOf(computer, first.id)).toHaveLength(4);
  });

  test('begins and ends with the switch', async () => {
    await using computer = new Computer();
    const session = computer.claudeSession().turn('One', 'A');
    await computer.serve();
    await computer.run(['agents', 'enable', 'claude-code']);
    await expect.poll(textsOf(computer, session.id)).toEqual(['One', 'A']);

    await computer.run(['agents', 'disable', 'claude-code']);
    session.turn('Private', 'B');
    await computer.run(['import']);
    await computer.call('import.session', {
      agent: 'claude-code',
      sessionId: session.id,
      file: session.file,
    });
    await expect.poll(textsOf(computer, session.id)).toEqual(['One', 'A']);
  });

  test("follows Codex's renames until the user renames the chat", async () => {
    await using computer = new Computer();
    const [thread, other] = [
      new CodexThread(computer.home).turn('One', 'A'),
      new CodexThread(computer.home).turn('Two', 'B'),
    ];
    const rename = (id: string, name: string) =>
      fs.appendFileSync(
        path.join(computer.home, '.codex/session_index.jsonl'),
        toLines([{ id, thread_name: name }]),
      );
    const titleOf = (chat: string) =>
      expect.poll(async () => (await computer.call('chats.get', { chat })).title);
    await serving(computer);
    await titleOf(thread.id).toBe('One');
    rename(thread.id, 'Named in Codex');
    await titleOf(thread.id).toBe('Named in Codex');

    await computer.run(['rename', thread.id, 'Mine']);
    rename(thread.id, 'Named again');
    rename(other.id, 'The other');
    await titleOf(other.id).toBe('The other');
    await titleOf(thread.id).toBe('Mine');
  });

  test('takes a turn that has no end marker once its file is quiet', async () => {
    await using computer = new Computer();
    await serving(computer);
    const thread = new CodexThread(computer.home).event('user_message', { message: 'Old' });
    thread.event('agent_message', { message: 'Format' });
    await expect.poll(textsOf(computer, thread.id)).toEqual(['Old', 'Format']);
  });

  test('keeps a memory file in step', async () => {
    await using computer = new Computer();
    const memory = path.join(path.dirname(computer.claudeSession().turn('One', 'A').file), 'memory');
    await serving(computer);
    fs.mkdirSync(memory);
    for (const text of ['Tabs.', 'Spaces after all.']) {
      fs.writeFileSync(path.join(memory, 'style.md'), text);
      await expect.poll(() => computer.json(['notes'])).toMatchObject([{ text }]);
    }
  });

  test.runIf(hasNamespaces)("goes on past the system's limit on watches, and says so", async () => {
    await using computer = new Computer();
    const session = computer.claudeSession().turn('One', 'A');
    // The limit belongs to a namespace of its own.
    computer.command.unshift(
      'unshare',
      '-r',
      'sh',
      '-c',
      'echo 1 > /proc/sys/user/max_inotify_watches && exec "$0" "$@"',
    );
    await serving(computer);
    const problems = async () => (await computer.call('import.health')).flatMap((agent) => agent.problems);
    await expect
      .poll(problems)
      .toContainEqual(expect.objectContaining({ cause: expect.stringContaining('limit on watches') }));
    await expect.poll(textsOf(computer, session.id)).toEqual(['One', 'A']);
    session.turn('Two', 'B');
    await expect.poll(textsOf(computer, session.id)).toEqual(['One', 'A', 'Two', 'B']);
  });
});
