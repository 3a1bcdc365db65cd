import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { workspacePaths } from '../../../platform/workspace/paths.ts';
import { followVersion } from './later-hook.ts';

const OWN = '{\n  "model": "opus"\n}\n';

function withClaude(computer: Computer) {
  const file = path.join(computer.home, '.claude/settings.json');
  fs.mkdirSync(path.dirname(file));
  fs.writeFileSync(file, OWN);
  return {
    settings: () => fs.readFileSync(file, 'utf8'),
    hasHook: () => fs.readFileSync(file, 'utf8').includes('PostToolUseFailure'),
    edit(change: (settings) => unknown) {
      const settings = JSON.parse(fs.readFileSync(file, 'utf8'));
      change(settings);
      fs.writeFileSync(file, JSON.stringify(settings));
    },
    /** What a host does each hour. */
    async follow() {
      vi.stubEnv('HOME', computer.home);
      vi.stubEnv('AFTERWORD_HOME', computer.workspace);
      onTestFinished(() => void vi.unstubAllEnvs());
      await followVersion(workspacePaths(), 'claude-code');
    },
    runs(version: string) {
      const session = computer.claudeSession().turn('Hello.', 'Hello.');
      session.append([{ type: 'system', version }]);
      return session.file;
    },
  };
}

test('the hook for failed commands is installed only if every version in use knows it', async () => {
  await using computer = new Computer();
  const claude = withClaude(computer);
  const afterConnecting = () => computer.run(['connect', 'claude-code', '--yes']).then(claude.hasHook);
  expect(await afterConnecting()).toBe(false);
  claude.runs('2.1.9');
  expect(await afterConnecting()).toBe(true);
  const old = claude.runs('2.0.55');
  expect(await afterConnecting()).toBe(false);
  fs.utimesSync(old, 1, 1);
  expect(await afterConnecting()).toBe(true);
  await computer.run(['disconnect', 'claude-code', '--yes']);
  expect(claude.settings()).toBe(OWN);
});

test('a host adds it to an earlier connection, which is whole without it, and disconnecting still undoes all', async () => {
  await using computer = new Computer();
  const claude = withClaude(computer);
  await computer.run(['connect', 'claude-code', '--yes']);
  claude.runs('2.0.56');
  await computer.serve();
  const state = async () => (await computer.call('recall.connection', { agent: 'claude-code' })).state;
  expect(await state()).toBe('connected');
  await expect.poll(claude.hasHook).toBe(true);
  expect(await state()).toBe('connected');
  await computer.run(['disconnect', 'claude-code', '--yes']);
  expect(claude.settings()).toBe(OWN);
});

test('the preview tells of it, and once the user has removed it, no change of version brings it back', async () => {
  await using computer = new Computer();
  const claude = withClaude(computer);
  claude.runs('2.1.9');
  expect(await computer.run(['connect', 'claude-code', '--yes'])).toContain('without asking again');
  claude.edit(({ hooks }) => delete hooks.PostToolUseFailure);
  const edited = claude.settings();
  const old = claude.runs('2.0.55');
  await claude.follow();
  fs.utimesSync(old, 1, 1);
  await claude.follow();
  expect(claude.settings()).toBe(edited);
});

test('it is taken out for an older version even if another of the hooks is missing', async () => {
  await using computer = new Computer();
  const claude = withClaude(computer);
  claude.runs('2.1.9');
  await computer.run(['connect', 'claude-code', '--yes']);
  claude.edit(({ hooks }) => delete hooks.Stop);
  claude.runs('2.0.55');
  await claude.follow();
  expect(claude.settings()).not.toMatch(/PostToolUseFailure|"Stop"/);
});

test('it is not added to a connection whose preview never told of it', async () => {
  await using computer = new Computer();
  const claude = withClaude(computer);
  await computer.run(['connect', 'claude-code', '--yes']);
  const file = path.join(computer.workspace, 'connections.json');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"knewLaterHook":false,', ''));
  expect(await computer.run(['connect', 'claude-code', '--yes'])).toBe('');
  claude.runs('2.1.9');
  await claude.follow();
  expect(claude.hasHook()).toBe(false);
});
