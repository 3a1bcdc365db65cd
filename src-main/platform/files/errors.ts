import { AfterwordError, codeOf, messageOf } from '#shared/errors.ts';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such folder',
  EEXIST: 'it is not a folder',
  EISDIR: 'it is a folder',
  ELOOP: 'it is a link that leads back to itself',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be too large',
  EIO: 'the disk reported an error',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text',
};

/** Why a file could not be used, as the end of a sentence for people. */
export function reasonFor(error: unknown): string {
  return REASONS[codeOf(error) ?? ''] ?? messageOf(error);
}

/** Words a file system's error for people, and passes any other through. */
export function fileError(action: 'read' | 'write', file: string, error: unknown): unknown {
  const reason = REASONS[codeOf(error) ?? ''];
  return reason ? new AfterwordError('failed', `Cannot ${action} ${file}: ${reason}.`) : error;
}

/** For a list that shows the file's name beside it. */
export function whyUnreadable(error: unknown): string {
  return `It cannot be read: ${reasonFor(error)}.`;
}

export function isGone(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}
