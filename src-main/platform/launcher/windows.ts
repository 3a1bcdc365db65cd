import path from 'node:path';

/** One of Windows' own programs. By its bare name it would be looked for first in the current folder, such as a repository. */
export function systemProgram(name: string): string {
  return path.win32.join(process.env.SYSTEMROOT ?? String.raw`C:\Windows`, 'System32', name);
}
