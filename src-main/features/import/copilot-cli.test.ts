import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { toLines } from '#testing/sessions.ts';
import { copilotCli } from '../../agents/copilot-cli/agent.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import { fileHistory } from '../handoff/file-history.ts';
import { Bench } from './testing/bench.ts';

const ID = randomUUID();
let clock = Date.now() - 60_000;
const event = (type: string, data = {}) => ({
  type,
  data,
  id: randomUUID(),
  timestamp: new Date((clock += 10)),
});
const turn = (prompt: string, reply: string, ...work: object[]) => [
  event('user.message', { content: prompt }),
  ...work,
  event('assistant.message', { content: reply, toolRequests: [] }),
  event('assistant.turn_end'),
];

async function imported(bench: Bench, ...events: object[][]) {
  bench.write('copilot-cli', `session-state/${ID}/events.jsonl`, toLines(events.flat()));
  return (await bench.import()).texts('copilot-cli', ID);
}

test('turns that a rewind erases stay, marked undone', async () => {
  using bench = new Bench();
  const first = turn('One', 'A');
  await imported(bench, first, turn('Two', 'B'));
  expect(await imported(bench, first)).toEqual(['One', 'A', '(Two)', '(B)']);
  expect(await imported(bench, first, turn('Three', 'C'))).toEqual([
    'One',
    'A',
    '(Two)',
    '(B)',
    'Three',
    'C',
  ]);
  expect(await imported(bench, [event('session.start')])).not.toContain('One');
});

test('the title follows the name, unless that is the first prompt or cannot be read', async () => {
  using bench = new Bench();
  await imported(bench, turn('Fix the upload\nand more', 'A'));
  async function titleWith(yaml: string) {
    bench.write('copilot-cli', `session-state/${ID}/workspace.yaml`, yaml);
    return (await bench.import()).chat('copilot-cli', ID)!.title;
  }
  expect(await titleWith('name: |-\n  Fix the upload\n  and more\nuser_named: false\n')).toBe(
    'Fix the upload',
  );
  expect(await titleWith('name: "Torn')).toBe('Fix the upload');
  expect(await titleWith('name: Upload repair\nuser_named: false\n')).toBe('Upload repair');
  expect(await titleWith('\uFEFFname: 2027\r\nuser_named: true\r\n')).toBe('2027');
});

test('a first prompt that was rewound is no title', async () => {
  using bench = new Bench();
  bench.write('copilot-cli', `session-state/${ID}/workspace.yaml`, 'name: Drop the table\n');
  await imported(bench, [event('session.info', { infoType: 'rewind' })], turn('Fix the upload', 'A'));
  expect(bench.chat('copilot-cli', ID)!.title).toBe('Fix the upload');
});

test('a fork of a fork links to the nearer one', async () => {
  using bench = new Bench();
  const [oldest, parent, child] = [randomUUID(), randomUUID(), randomUUID()];
  const note = (message: string) => event('session.info', { infoType: 'fork', message });
  await imported(bench, turn('One', 'A'), [
    note(`Forked from "a" (${oldest}) as "b" (${parent}).`),
    note(`Forked from "b" (${parent}) as "c" (${ID}).`),
    note(`Forked this session into "d" (${child}).`),
  ]);
  expect(bench.facts.get(ID)!.parentId).toBe(chatIdOf('copilot-cli', parent));
});

test('a plain answer is kept under its question, unless a program gave it', async () => {
  using bench = new Bench();
  const answered = (actor: string, answer: string) =>
    event('human_response.recorded', {
      actor,
      response: { responseKind: 'user_input', question: 'Where?', answer },
    });
  const dialogs = [answered('human_response', 'On disk'), answered('host_automation', 'Anywhere')];
  expect(await imported(bench, turn('One', 'A', ...dialogs))).toEqual([
    'One',
    'Asked: Where?',
    'On disk',
    'A',
  ]);
});

test('calls get their outcomes, and generated prompts stay out', async () => {
  using bench = new Bench();
  const call = (toolName: string, given: object, result: object) => [
    event('tool.execution_start', { toolCallId: toolName, toolName, arguments: given }),
    event('tool.execution_complete', { toolCallId: toolName, ...result }),
  ];
  const work = [
    ...call('bash', { command: 'make' }, { success: true, shellExecution: { exitCode: 2 } }),
    ...call('edit', { path: 'a.ts' }, { success: false, error: { code: 'denied' } }),
    event('user.message', { content: 'Go on', isAutopilotContinuation: true }),
    event('user.message', { content: 'A skill', source: 'skill-tidy' }),
  ];
  expect(await imported(bench, turn('One', 'A', ...work))).toEqual([
    'One',
    'Ran 1 command, 1 failed · 1 call not carried out',
    'A',
  ]);
});

test('a long paste is read from the file that it went to, and no other file is', async () => {
  using bench = new Bench();
  const note = (session: string, name: string) =>
    `<pasted_content file="C:\\old\\session-state\\${session}\\files\\${name}" size="25.8 KB" lines="487" />`;
  bench.write('copilot-cli', `session-state/${ID}/files/paste-1.txt`, 'own $& words');
  bench.write('copilot-cli', `session-state/${ID}/files/paste-2.txt`, 'inherited words');
  bench.write('copilot-cli', `session-state/${ID}/files/plan.txt`, 'FILE_CONTENTS');
  const unread = `${note(ID, 'plan.txt')} ${note(ID, 'paste-3.txt')}`;
  const prompt = `See ${note(ID, 'paste-1.txt')}, ${note('parent', 'paste-2.txt')} and ${unread}`;
  expect(await imported(bench, turn(prompt, 'A'))).toEqual([
    `See own $& words, inherited words and ${unread}`,
    'A',
  ]);
});

test('a long paste stays when its file has gone', async () => {
  using bench = new Bench();
  const name = `session-state/${ID}/files/paste-1.txt`;
  bench.write('copilot-cli', name, 'own words');
  const first = turn(`See <pasted_content file="/${name}" />`, 'A');
  await imported(bench, first);
  fs.rmSync(path.join(bench.roots['copilot-cli'], name));
  await bench.import('again');
  expect(bench.texts('copilot-cli', ID)).toEqual(['See own words', 'A']);
});

test('a chat is continued without what its model read from the file of a paste', async () => {
  using bench = new Bench();
  const view = (file: string, content: string) => [
    event('tool.execution_start', { toolCallId: file, toolName: 'view', arguments: { path: file } }),
    event('tool.execution_complete', { toolCallId: file, success: true, result: { content } }),
  ];
  const pastes = ['/s/files/paste-1.txt', 'C:\\s\\files\\paste-2.txt'].flatMap((file) =>
    view(file, 'PASTED'),
  );
  await imported(bench, turn('One', 'A', ...pastes, ...view('notes.txt', 'NOTES')));
  const store = copilotCli.open([bench.roots['copilot-cli']]);
  const { parts } = await fileHistory({ store, session: store.list().sessions[0]! });
  expect(parts.flatMap(({ call }) => call?.result ?? [])).toEqual(['NOTES']);
});
