import { z } from 'zod';
import type { StorageFault } from '../storage-fault.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';

export type WorkspaceState =
  | { state: 'unlocked' }
  | { state: 'locked' }
  | { state: 'upgrading'; fraction: number }
  | ({ state: 'read-only'; readable: boolean } & StorageFault);

export type HostRole = 'app' | 'serve' | 'background' | 'command';

export const hostOperations = {
  'host.state': query({
    summary: 'Say who is hosting and whether the workspace is open.',
    input: z.object({}),
    output: returns<WorkspaceState & { role: HostRole; pid: number }>(),
    callers: [...OWNER_ANYWHERE, 'agent'],
    on: 'host',
  }),
  'host.nextChange': query({
    summary: 'Wait until anything has changed since the given version, or for 25 seconds.',
    input: z.object({ after: z.number() }),
    output: returns<{ version: number }>(),
    callers: OWNER_ANYWHERE,
    on: 'host',
  }),
  'host.handOver': command({
    summary: 'Ask a temporary host to leave once it is idle. The app and `serve` refuse.',
    input: z.object({}),
    output: returns<{ leaving: boolean }>(),
    callers: OWNER,
    on: 'host',
  }),
};
