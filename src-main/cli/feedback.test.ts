import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';

test('on a new workspace, commands say how things stand and what to do next', async () => {
  await using computer = new Computer();
  const told = async (...args) => {
    const { status, stdout, stderr } = await computer.attempt(args, { input: 'made up' });
    expect([status, stdout]).toEqual([0, '']);
    return stderr;
  };
  expect(await told('search', 'pool')).toContain('afterword agents enable');
  expect(await told('unlock')).toContain('has no passphrase');
  expect(await told('agents', 'enable', 'codex', '--window', 'all')).toMatch(
    /^Codex is on: every saved session.\n.*afterword import/,
  );
  expect(await computer.run(['doctor'])).toContain('afterword recovery-key');
});
