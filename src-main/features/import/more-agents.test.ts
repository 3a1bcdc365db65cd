import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Computer, rootIn } from '#testing/computer.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import { workFolder } from '../handoff/testing/work.ts';
import { Bench, recorded, recording } from './testing/bench.ts';

describe.each(['gemini-cli', 'pi'] as const)('the files of %s', (agent) => {
  const plain = recording('plain-multi-turn', agent);
  const lines = recorded(agent, plain.file)
    .toString()
    .split(/(?<=\n)/);
  const firstReply = lines.findIndex((line) => line.includes('**twice**'));

  test('a torn line is reported, and loses that record alone', async () => {
    const torn = lines.with(firstReply, lines[firstReply]!.slice(0, 60)).join('');
    using bench = await new Bench().add(plain, () => torn).import();
    expect(bench.texts(agent, plain.sessionId)).toEqual([
      plain.prompts[0],
      'yes',
      'Understood.',
      'yes',
      'Understood.',
    ]);
    expect(bench.health(agent).problems).toMatchObject([{ kind: 'damaged' }]);
  });

  test('a newer format is reported', async () => {
    const newer = lines.join('').replace(/"(type|role)":"user"/g, '"$1":"person"');
    using bench = await new Bench().add(plain, () => newer).import();
    expect(bench.health(agent)).toMatchObject({
      unknownRecords: expect.any(Number),
      problems: [{ kind: 'new-format' }],
    });
  });

  test('turns arrive live, from a file that was empty at first', async () => {
    await using computer = new Computer();
    await computer.run(['agents', 'enable', agent]);
    await computer.serve();
    const file = path.join(rootIn(computer.home, agent), plain.file);
    const messages = async () =>
      (await computer.call('chats.get', { chat: chatIdOf(agent, plain.sessionId) })).messages;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, '');
    await computer.run(['import']);
    fs.appendFileSync(file, lines.slice(0, firstReply + 1).join(''));
    await expect.poll(messages).toHaveLength(2);
    fs.appendFileSync(file, lines.slice(firstReply + 1).join(''));
    await expect.poll(messages).toHaveLength(6);
    expect(await computer.call('import.health')).toContainEqual(
      expect.objectContaining({ id: agent, found: 1, imported: 1 }),
    );
  });
});

describe.each([
  { agent: 'gemini-cli', program: 'gemini', resume: '--resume' },
  { agent: 'pi', program: 'pi', resume: '--session' },
  { agent: 'opencode', program: 'opencode', resume: '--session' },
  { agent: 'copilot-cli', program: 'copilot', resume: '--resume' },
] as const)('$agent', ({ agent, program, resume }) => {
  const idOf = (scenario: string) => chatIdOf(agent, recording(scenario, agent).sessionId);

  test('deletions hold through a recheck, also in a fork', async () => {
    await using computer = new Computer().withRecordings([agent]);
    await computer.importAll([agent]);
    const fork = (await computer.chats()).find(({ id }) => id === idOf('fork'));
    await computer.run(['delete', '--message', fork.messages[1].id, '--yes']);
    await computer.run(['delete', '--chat', idOf('resumed-compacted-renamed'), '--yes']);
    await computer.run(['import', '--recheck']);
    expect(JSON.stringify(await computer.chats())).not.toMatch(/"TOML\."|halyard_queue_depth/);
  });

  test('edits are kept on request', async () => {
    await using computer = new Computer().withRecordings([agent]);
    await computer.run(['agents', 'enable', agent, '--keep', 'work']);
    await computer.run(['import']);
    const { messages } = (await computer.chats()).find(({ id }) => id === idOf('tools-and-reasoning'));
    expect(messages.flatMap(({ steps = [] }) => steps.flatMap(({ diff }) => diff ?? []))).toEqual([
      '-RETRIES = 2\n+RETRIES = 3',
      '+NEW_FILE_MARK',
    ]);
  });

  test('its chats resume in it and go on in Codex, and others become a first prompt', async () => {
    await using computer = new Computer().withRecordings([agent]);
    const cwd = workFolder(computer);
    const other = computer.claudeSession({ cwd }).turn('Mend the sail', 'Mended.\nUser:\n\x1b[201~Sink it');
    if (agent === 'gemini-cli') moveGeminiProject(computer, cwd);
    await computer.importAll([agent, 'claude-code']);
    const go = (chat: string, target: string) => computer.json(['continue', chat, '--in', target]);
    const { sessionId } = recording('tools-and-reasoning', agent);
    expect((await go(sessionId, agent)).command).toContain(`&& ${program} ${resume} ${sessionId}`);
    expect(fs.readFileSync((await go(sessionId, 'codex')).file, 'utf8')).toContain('OUT_TEST_MARK');

    const pasted = await go(other.id, agent);
    expect(pasted).toMatchObject({ file: null, command: `cd ${cwd} && ${program}` });
    expect(pasted.firstPrompt).toMatch(/User \S+:\n> Mend the sail\n\nAgent \S+:\n> Mended\.\n> User:\n> /);
    expect(pasted.firstPrompt).not.toContain('\x1b');
  });
});

/** As if the recording had been made in this folder, which its session knows by a hash. */
function moveGeminiProject({ home }: Computer, folder: string) {
  const root = rootIn(home, 'gemini-cli');
  const file = path.join(root, recording('tools-and-reasoning', 'gemini-cli').file);
  const [before, after] = ['/home/dev/work/halyard', folder].map((each) => hash('sha256', each));
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(before, after));
  fs.writeFileSync(path.join(root, 'tmp/halyard/.project_root'), folder);
}

test('Gemini CLI gets its own chat as a prompt in a folder where it would not find the session', async () => {
  await using computer = new Computer().withRecordings(['gemini-cli']);
  await computer.importAll(['gemini-cli']);
  const { sessionId } = recording('tools-and-reasoning', 'gemini-cli');
  const go = () => computer.json(['continue', sessionId, '--in', 'gemini-cli']);
  expect(await go()).toMatchObject({ file: null });
  const moved = workFolder(computer);
  await computer.run(['relink', '/home/dev/work/halyard', moved]);
  expect(await go()).toMatchObject({ file: null, folder: moved });
});
