import { json } from 'node:stream/consumers';
import { Entry } from '@napi-rs/keyring';

export type KeyringRequest = { account: string } & (
  | { action: 'get' | 'delete' }
  | { action: 'set'; secret: string }
);

async function answer(): Promise<void> {
  const request = (await json(process.stdin)) as KeyringRequest;
  // Left to choose, the library falls back to kernel memory, which a reboot clears.
  const entry = new Entry('Afterword', request.account, { linux: { store: 'secret-service' } });
  if (request.action === 'set') entry.setPassword(request.secret);
  if (request.action === 'delete') entry.deleteCredential();
  else process.stdout.write(entry.getPassword() ?? '');
}

void answer();
