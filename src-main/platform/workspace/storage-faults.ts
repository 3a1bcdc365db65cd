import { AfterwordError, codeOf } from '#shared/errors.ts';
import { explain } from '#shared/storage-fault.ts';
import type { StorageFault } from '#shared/storage-fault.ts';

export const FAULTS = {
  full: { kind: 'full', cause: 'The disk is full.', remedy: 'Free some space, and Afterword will carry on.' },
  cramped: {
    kind: 'full',
    cause: 'There is too little free space to upgrade the workspace.',
    remedy: 'Free as much as its folder takes up, and Afterword will carry on.',
  },
  unwritable: {
    kind: 'unwritable',
    cause: 'The workspace cannot be written.',
    remedy: "Check the disk and the folder's permissions, then try again.",
  },
  // A host that starts in such a folder has no socket, so it must never begin to write.
  frozen: {
    kind: 'frozen',
    cause: "The workspace's folder cannot be written.",
    remedy: "Check the disk and the folder's permissions, then restart Afterword.",
  },
  damaged: {
    kind: 'damaged',
    cause: 'The workspace is damaged.',
    remedy: 'Restore a backup or, if there is none, repair it. Either sets the damaged files aside.',
  },
  missing: {
    kind: 'damaged',
    cause: "The workspace's database is missing.",
    remedy: 'Put it back or restore a backup. A repair starts an empty one.',
  },
  keyless: {
    kind: 'keyless',
    cause: "The workspace's key is missing.",
    remedy: 'Put its "keys" folder back, or restore a backup.',
  },
  newer: {
    kind: 'newer',
    cause: 'This workspace was written by a newer version of Afterword.',
    remedy: 'Update Afterword.',
  },
  stopped: { kind: 'stopped', cause: 'Afterword stopped writing after an error.', remedy: 'Try again.' },
} satisfies Record<string, StorageFault>;

export function unstarted(cause: string): StorageFault {
  return { kind: 'stopped', cause, remedy: 'Restart Afterword. If that does not help, install it again.' };
}

const NAMED = Object.entries<StorageFault>(FAULTS);

/** Recognises the database errors after which nothing more should be written, also from another thread. */
export function storageFault(error: unknown): StorageFault | undefined {
  const code = (error instanceof AfterwordError ? (error.reason ?? '') : codeOf(error)) ?? '';
  if (code === 'SQLITE_FULL' || code === 'ENOSPC') return FAULTS.full;
  if (/^SQLITE_(READONLY|IOERR|CANTOPEN)/.test(code)) return FAULTS.unwritable;
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return FAULTS.damaged;
  return NAMED.find(([name]) => name === code)?.[1];
}

export function refusal(fault: StorageFault): AfterwordError {
  const [reason] = NAMED.find(([, named]) => named === fault) ?? [fault.kind];
  return new AfterwordError('read-only', explain(fault), { reason });
}

/** Words a storage fault for people, and also the loss of our own code, which is loaded as it is needed. */
export function explained(error: unknown): unknown {
  if (codeOf(error) === 'MODULE_NOT_FOUND')
    return new AfterwordError(
      'unavailable',
      'A part of Afterword is missing. If it was just updated, quit it and start it again.',
      { cause: error },
    );
  const fault = storageFault(error);
  return fault && codeOf(error) !== 'read-only' ? refusal(fault) : error;
}
