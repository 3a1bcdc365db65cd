import { z } from 'zod';
import type { ErrorCode } from '../errors.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';

const Field = z.string().trim().max(4096);

export const S3Access = z.object({
  /** Amazon S3, unless given. */
  endpoint: Field.optional(),
  region: Field.optional(),
  accessKeyId: Field.min(1),
  secretAccessKey: Field.min(1),
  sessionToken: Field.optional(),
});
export type S3Access = z.infer<typeof S3Access>;

/** Where an account lives: a folder's full path, or `s3://bucket/prefix` with the means to reach it. */
export const StoreAddress = z.object({ location: Field.min(1), s3: S3Access.optional() });
export type StoreAddress = z.infer<typeof StoreAddress>;

const DeviceName = z.string().trim().min(1).max(60);
const DeviceId = z.string().min(1).max(200);

export interface Device {
  id: string;
  name: string;
  isThis: boolean;
  /** False once it has signed out or been removed. Chats still name it as their origin. */
  isMember: boolean;
  /** ISO 8601. */
  seenAt: string;
  /** It has applied every erasure that this computer knows of. */
  hasConfirmed: boolean;
}

export interface SyncProgress {
  doing: 'receiving' | 'sending';
  /** From 0 to 1. */
  fraction: number;
}

export interface SyncStatus {
  location: string;
  endpoint: string | null;
  region: string | null;
  /** ISO 8601: when the store was last found to agree with this computer. */
  syncedAt: string | null;
  progress: SyncProgress | null;
  /** Why sync has stopped. It tries again by itself. */
  paused: { code: ErrorCode; message: string } | null;
  /** Changes made here that the store does not have yet. */
  hasUnsent: boolean;
  /** Objects that could not be read. They are retried, and never deleted. */
  rejected: { name: string; reason: string }[];
  warnings: string[];
  devices: Device[];
}

export const syncOperations = {
  'sync.status': query({
    summary: 'Say how sync stands. Null without an account.',
    input: z.object({}),
    output: returns<SyncStatus | null>(),
    callers: OWNER,
    on: 'writer',
  }),
  'sync.devices': query({
    summary: 'List the computers that chats have come from, and say which have confirmed all erasures.',
    input: z.object({}),
    output: returns<Device[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'sync.recoveryKey': query({
    summary: "Show the account's recovery key.",
    input: z.object({}),
    output: returns<{ recoveryKey: string }>(),
    callers: OWNER,
  }),
  'sync.create': command({
    summary: 'Create an account in a folder or bucket.',
    input: StoreAddress.extend({ deviceName: DeviceName.optional() }),
    output: returns<{ recoveryKey: string }>(),
    callers: OWNER,
  }),
  'sync.join': command({
    summary: 'Sign in to an existing account.',
    input: StoreAddress.extend({ recoveryKey: Field, deviceName: DeviceName.optional() }),
    callers: OWNER,
  }),
  'sync.reconnect': command({
    summary: 'Give the account new credentials, or the place that its store has moved to.',
    input: StoreAddress,
    callers: OWNER,
  }),
  'sync.run': command({
    summary: 'Sync now, and retry whatever has failed.',
    input: z.object({}),
    output: returns<SyncStatus>(),
    callers: OWNER,
  }),
  'sync.renameDevice': command({
    summary: 'Name a computer.',
    input: z.object({ device: DeviceId, name: DeviceName }),
    callers: OWNER,
  }),
  'sync.removeDevice': command({
    summary: 'Remove a computer. This changes the keys, so the old recovery key stops working.',
    input: z.object({ device: DeviceId }),
    output: returns<{ recoveryKey: string }>(),
    callers: OWNER,
  }),
  'sync.signOut': command({
    summary: 'Stop syncing this computer. Nothing is deleted from the store or from other devices.',
    input: z.object({
      clear: z.boolean().default(false),
      /** Go ahead even if changes made here could not be sent first. */
      force: z.boolean().default(false),
    }),
    callers: OWNER,
  }),
};
