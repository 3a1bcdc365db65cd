import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { addChats, archivedChat, withPassphrase } from '#testing/workspaces.ts';
import { desktopSession } from './testing/gnome-keyring.ts';

describe.runIf(process.platform === 'linux')('with a real gnome-keyring', () => {
  test('the key lives there, leaves on locking and returns on unlocking', async () => {
    await using computer = new Computer();
    await using session = await desktopSession(computer);
    await session.startKeyring();
    await addChats(computer, archivedChat('a', ['text']));
    expect(await computer.json(['status'])).toMatchObject({ chats: 1, protection: { key: 'keyring' } });
    expect(fs.readdirSync(computer.paths.keys)).toEqual(['keyring.share']);
    expect(session.secrets()).toHaveLength(1);

    await computer.run(['passphrase'], withPassphrase);
    expect(await computer.json(['status'])).toMatchObject({ state: 'unlocked', hosted: false });
    await computer.run(['lock']);
    expect(session.secrets()).toEqual([]);
    expect(await computer.attempt(['list'])).toMatchObject({ status: 3 });

    await computer.run(['unlock'], withPassphrase);
    await session.stopKeyring();
    await session.startKeyring();
    expect(await computer.json(['status'])).toMatchObject({ state: 'unlocked', hosted: false, chats: 1 });
  });

  test('while the keyring is away no new key is made, and the workspace opens when it is back', async () => {
    await using computer = new Computer();
    await using session = await desktopSession(computer);
    await session.startKeyring();
    await addChats(computer, archivedChat('a', ['text']));
    await session.stopKeyring();

    await computer.serve();
    expect(await computer.attempt(['list'])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('keyring'),
    });
    expect(fs.readdirSync(computer.paths.keys)).toEqual(['keyring.share']);
    await session.startKeyring();
    await computer.run(['unlock']);
    expect(await computer.json(['status'])).toMatchObject({ state: 'unlocked', chats: 1 });
  });

  test('locking holds even if the keyring is away at that moment', async () => {
    await using computer = new Computer();
    await using session = await desktopSession(computer);
    await session.startKeyring();
    const server = await computer.serve();
    await computer.run(['passphrase'], withPassphrase);
    await session.stopKeyring();
    await computer.run(['lock']);
    await server.stop();
    await session.startKeyring();
    expect(await computer.json(['status'])).toMatchObject({ state: 'locked' });
  });

  test('a bus with no keyring, or with one that hangs, gets a key file', async () => {
    for (const hangs of [false, true]) {
      await using computer = new Computer();
      await using session = await desktopSession(computer);
      if (hangs) await session.startKeyring().then(session.freezeKeyring);
      expect(await computer.json(['status'])).toMatchObject({
        state: 'unlocked',
        protection: { key: 'file' },
      });
    }
  });
});
