import { execFileSync, spawn, spawnSync } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import type { Computer } from '#testing/computer.ts';
import { installPackages } from '../../../../scripts/setup/system.ts';

/** Gives the computer a session bus of its own, on which a real gnome-keyring can be started. */
export async function desktopSession(computer: Computer) {
  installPackages('dbus', 'gnome-keyring', 'libsecret-tools');
  const runtime = path.join(computer.home, 'run');
  const address = `unix:path=${runtime}/bus`;
  fs.mkdirSync(runtime, { mode: 0o700 });
  // With no service folders, nothing starts on this bus unless the test starts it.
  const policy = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
  const config = path.join(runtime, 'bus.conf');
  fs.writeFileSync(
    config,
    `<busconfig><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  delete computer.env.AFTERWORD_KEYRING;
  const env = Object.assign(computer.env, { DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: runtime });
  const bus = spawn('dbus-daemon', [`--config-file=${config}`, '--print-address'], { env });
  await once(bus.stdout, 'data');

  let keyring: ChildProcess | undefined;
  const probe = () =>
    spawnSync('secret-tool', ['store', '--label=probe', 'service', 'probe'], { env, input: 'x' });
  async function stopKeyring() {
    if (keyring?.kill('SIGKILL')) await once(keyring, 'exit');
  }
  return {
    async startKeyring() {
      keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env });
      keyring.stdin!.end('login password');
      await expect.poll(() => probe().status).toBe(0);
    },
    stopKeyring,
    freezeKeyring: () => keyring!.kill('SIGSTOP'),
    secrets() {
      const found = execFileSync('secret-tool', ['search', '--all', 'service', 'Afterword'], {
        env,
        stdio: 'pipe',
      });
      return [...found.toString().matchAll(/^secret = (.*)$/gm)].map(([, secret]) => secret);
    },
    async [Symbol.asyncDispose]() {
      await stopKeyring();
      bus.kill();
    },
  };
}
