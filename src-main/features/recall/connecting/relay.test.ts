import path from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { agents } from '../../../agents/registry.ts';
import { Draft } from '../../../agents/settings/draft.ts';
import { workspacePaths } from '../../../platform/workspace/paths.ts';
import { commandsFor, relayScript } from './relay.ts';

const machine = { platform: 'win32', env: {}, home: String.raw`C:\Users\A B` } as const;
const paths = workspacePaths(machine);
const relay = String.raw`C:\Users\A B\AppData\Local\Afterword\bin\afterword-hook.cmd`;

async function handlerOnWindows(agent: 'claude-code' | 'codex', file: string) {
  using scratch = scratchFolder();
  const draft = new Draft();
  const installation = { machine: { ...machine, home: scratch.path }, root: scratch.path };
  (await agents[agent].sharing!.editor()).connect(draft, {
    ...installation,
    ...commandsFor('win32', paths, agent),
  });
  return JSON.parse(draft.read(path.join(scratch.path, file))).hooks.UserPromptSubmit[0].hooks[0];
}

test('on Windows the hook runs through cmd, and does nothing once Afterword is gone', async () => {
  expect(await handlerOnWindows('claude-code', 'settings.json')).toMatchObject({
    command: String.raw`C:\Windows\System32\Afterword-needs-Claude-Code-2.1.139 or later\..\cmd.exe`,
    args: ['/d', '/c', 'if', 'exist', relay, 'call', relay, 'claude-code'],
  });
  expect((await handlerOnWindows('codex', 'hooks.json')).command).toBe(
    String.raw`C:\Windows\System32\cmd.exe /d /c if exist "${relay}" call "${relay}" codex`,
  );
  expect(relayScript('win32', paths).split('\r\n')).toEqual([
    '@echo off',
    'call "%~dp0afterword.cmd" hook --agent %1',
    'exit /b 0',
    '',
  ]);
});
