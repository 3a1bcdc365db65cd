import { z } from 'zod';
import { OWNER, query, returns } from './operation.ts';

/** Where the database key is kept between runs. With `passphrase`, it is nowhere until that is typed. */
export type KeyHome = 'keyring' | 'file' | 'passphrase';

export const KEY_HOMES: Record<KeyHome, string> = {
  keyring: "The key is kept in this computer's keyring.",
  file: 'No keyring was found, so the key is in a file that only your account can read. Set a passphrase to protect it.',
  passphrase: 'The key is protected by your passphrase.',
};

export interface Protection {
  key: KeyHome;
  hasPassphrase: boolean;
  hasRecoveryKey: boolean;
}

export const securityOperations = {
  'security.protection': query({
    summary: 'Say how the key is protected. Works while locked.',
    input: z.object({}),
    output: returns<Protection>(),
    callers: OWNER,
    on: 'host',
  }),
};
