import fs from 'node:fs';

/** Makes the creation, renaming or removal of a folder's files survive a power cut. */
export function flushFolder(folder: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(folder, 'r');
    fs.fsyncSync(descriptor);
  } catch {
    // Windows and some network file systems cannot do this.
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
