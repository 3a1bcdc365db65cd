import { AfterwordError, codeOf } from '#shared/errors.ts';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be too large',
  EIO: 'the disk reported an error',
};

/** Words a file system's error for people, and passes any other through. */
export function fileError(action: 'read' | 'write', file: string, error: unknown): unknown {
  const reason = REASONS[codeOf(error) ?? ''];
  return reason ? new AfterwordError('failed', `Cannot ${action} ${file}: ${reason}.`) : error;
}
