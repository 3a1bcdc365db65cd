import { codeOf, messageOf } from '#shared/errors.ts';

export interface StorageFault {
  cause: string;
  remedy: string;
}

/** Recognises the errors after which nothing more should be written. */
export function storageFault(error: unknown): StorageFault | undefined {
  const code = codeOf(error) ?? '';
  if (code === 'newer-format') return { cause: messageOf(error), remedy: 'Update Afterword.' };
  if (code === 'SQLITE_FULL')
    return { cause: 'The disk is full.', remedy: 'Free some space, then try again.' };
  if (/^SQLITE_(READONLY|IOERR|CANTOPEN)/.test(code)) {
    return {
      cause: 'The workspace cannot be written.',
      remedy: "Check the disk and the folder's permissions, then try again.",
    };
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code))
    return { cause: 'The workspace is damaged.', remedy: 'Restore a backup.' };
  return undefined;
}
