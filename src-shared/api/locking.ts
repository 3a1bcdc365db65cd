import { z } from 'zod';
import type { KeyHome } from '../key-homes.ts';
import { command, OWNER, query, returns } from './operation.ts';

export interface Protection {
  key: KeyHome;
  hasPassphrase: boolean;
  hasRecoveryKey: boolean;
}

/** A passphrase or a recovery key. */
export const Secret = z.string().max(10_000);
export const NewPassphrase = Secret.regex(/\S/, 'It cannot be empty.');

const AutoLock = z.object({ idleMinutes: z.int().min(1).max(1440).nullable(), withScreen: z.boolean() });
export type AutoLock = z.infer<typeof AutoLock>;

const onHost = { callers: OWNER, on: 'host' } as const;

export const securityOperations = {
  'security.protection': query({
    summary: 'Say how the key is protected. Works while locked.',
    input: z.object({}),
    output: returns<Protection>(),
    ...onHost,
  }),
  'security.setPassphrase': command({
    summary: 'Set or change the passphrase. The workspace must be unlocked.',
    input: z.object({ passphrase: NewPassphrase }),
    ...onHost,
  }),
  'security.newRecoveryKey': command({
    summary: 'Make a recovery key, which replaces any earlier one.',
    input: z.object({}),
    output: returns<{ recoveryKey: string }>(),
    ...onHost,
  }),
  'security.saveRecoveryKey': query({
    summary: 'Write a recovery key that is being shown to a file that only the user can read.',
    input: z.object({ recoveryKey: Secret, file: z.string() }),
    callers: ['window'],
    on: 'host',
  }),
  'security.lock': command({
    summary: 'Close the workspace until its passphrase or recovery key is given.',
    input: z.object({}),
    ...onHost,
  }),
  'security.unlock': command({
    summary: 'Open the workspace with its passphrase or recovery key, or with neither ask the keyring again.',
    input: z.object({ secret: Secret.optional() }),
    ...onHost,
  }),
  'security.ticket': query({
    summary: 'Get from a background host what lets the next host open the workspace, once.',
    input: z.object({}),
    output: returns<string | null>(),
    ...onHost,
  }),
  // Not a command, because those make every screen fetch again and this is sent all day.
  'security.reportAbsence': query({
    summary: 'Say how long the user has been away. The workspace locks if they asked for that.',
    input: z.object({ idleSeconds: z.number().default(0), screenLocked: z.boolean().default(false) }),
    ...onHost,
  }),
  'security.autoLock': query({
    summary: 'Say when the workspace locks by itself.',
    input: z.object({}),
    output: returns<AutoLock>(),
    callers: OWNER,
    on: 'writer',
  }),
  'security.setAutoLock': command({
    summary: 'Choose when the workspace locks by itself. Has no effect until there is a passphrase.',
    input: AutoLock.partial(),
    callers: OWNER,
  }),
};
