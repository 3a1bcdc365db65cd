export const DEFAULT_PHONE_PORT = 7463;
export const INVITATION_MINUTES = 5;
export const LONGEST_PHONE_NAME = 60;

/** Where a browser stands with the computer that serves it. */
export type PairingState = 'paired' | 'unpaired' | 'revoked';
