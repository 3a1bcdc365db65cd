/** Where the database key is kept between runs. With `passphrase`, it is nowhere until that is typed. */
export type KeyHome = 'keyring' | 'file' | 'passphrase';

export const KEY_HOMES: Record<KeyHome, string> = {
  keyring: "The key is kept in this computer's keyring.",
  file: 'No keyring was found, so the key is in a plain file. Any program that runs as you can read it. Set a passphrase to protect it.',
  passphrase: 'The key is protected by your passphrase.',
};
