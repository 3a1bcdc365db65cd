import { execFileSync } from 'node:child_process';
import { json } from 'node:stream/consumers';

export type KeyringRequest = { account: string } & (
  | { action: 'get' | 'delete' }
  | { action: 'set'; secret: string }
);

export type KeyringAnswer = { secret?: string } | { cannotLoad: true };

const SERVICE = 'Afterword';

/** A Keychain item belongs to the program that made it, and Node, Electron and each build of the app are different ones. */
function askKeychain(request: KeyringRequest): KeyringAnswer {
  const security = (args: string[], input = '') =>
    execFileSync('/usr/bin/security', args, { input, encoding: 'utf8' });
  const item = ['-s', SERVICE, '-a', request.account];
  // On stdin, as other users can see arguments. The secret is hex and the account a UUID.
  if (request.action === 'set')
    security(['-i'], `add-generic-password ${item.join(' ')} -w ${request.secret}\n`);
  if (request.action !== 'delete')
    return { secret: security(['find-generic-password', ...item, '-w']).trim() };
  security(['delete-generic-password', ...item]);
  return {};
}

async function askOtherKeyring(request: KeyringRequest): Promise<KeyringAnswer> {
  const library = await import('@napi-rs/keyring').catch(() => undefined);
  if (!library) return { cannotLoad: true };
  // Left to choose, the library falls back to kernel memory, which a reboot clears.
  const entry = new library.Entry(SERVICE, request.account, { linux: { store: 'secret-service' } });
  if (request.action === 'set') entry.setPassword(request.secret);
  if (request.action !== 'delete') return { secret: entry.getPassword() ?? undefined };
  entry.deleteCredential();
  return {};
}

async function answer(): Promise<void> {
  const request = (await json(process.stdin)) as KeyringRequest;
  const ask = process.platform === 'darwin' ? askKeychain : askOtherKeyring;
  process.stdout.write(JSON.stringify(await ask(request)));
}

void answer();
