import fs from 'stubborn-fs';

/** On Windows a virus scanner holds a new file for a moment. Elsewhere a refusal is final. */
const timeout = process.platform === 'win32' ? 3_000 : 0;

export const rename = fs.retry.rename({ timeout });
export const renameSync = fs.retry.renameSync({ timeout });
