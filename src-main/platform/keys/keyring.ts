import fs from 'node:fs';
import path from 'node:path';
import { askProcess } from '../threads/process.ts';
import type { KeyringAnswer, KeyringRequest } from './keyring-process.ts';

/** Reading may wait for the user to unlock the keyring. The rest can be done without. */
const PATIENCE_MS = { get: 30_000, set: 5_000, delete: 5_000 };

/** Whether a keyring is worth asking. On Linux it needs a session bus, which servers and containers lack. */
export function mayHaveKeyring(): boolean {
  const { AFTERWORD_KEYRING, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = process.env;
  if (AFTERWORD_KEYRING === 'off') return false;
  if (process.platform !== 'linux' || DBUS_SESSION_BUS_ADDRESS) return true;
  return XDG_RUNTIME_DIR !== undefined && fs.existsSync(path.join(XDG_RUNTIME_DIR, 'bus'));
}

/**
 * Gives the secret that the keyring holds after the request, if it holds one and answers in time.
 * A call to a keyring can block for ever and cannot be cancelled, so each gets a process that can be ended.
 */
export async function askKeyring(request: KeyringRequest): Promise<{ secret?: string; cannotLoad?: true }> {
  // Codex starts MCP servers, and so background hosts, with no word of where the session bus is.
  const env = process.platform === 'linux' ? { XDG_RUNTIME_DIR: `/run/user/${process.getuid?.()}` } : {};
  const answer = await askProcess('keyring', request, { env, timeout: PATIENCE_MS[request.action] }).catch(
    () => '{}',
  );
  return JSON.parse(answer) as KeyringAnswer;
}
