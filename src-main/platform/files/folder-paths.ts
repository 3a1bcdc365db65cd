import path from 'node:path';

const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i;

/** The rules of the system that wrote this path, which need not be the one we run on. */
export function pathRules(folder: string): path.PlatformPath {
  return WINDOWS_PATH.test(folder) ? path.win32 : path.posix;
}

/** One spelling for each folder. WSL and Windows each have a name for the other's folders, and both give one key. */
export function folderKey(folder: string, platform = process.platform): string {
  const spelled = WINDOWS_PATH.test(folder) ? folder.replaceAll('\\', '/') : folder;
  const native = spelled
    .normalize('NFC')
    .replace(/^\/\/\?\/(UNC\/)?/i, (_, share?: string) => (share ? '//' : ''))
    .replace(/^\/\/wsl(?:\$|\.localhost)\/[^/]+\/?/i, '/')
    .replace(/^\/mnt\/([a-z])(?:\/|$)/, '$1:/');
  const ignoresCase = platform === 'darwin' || /^(?:[a-z]:|\/\/)/i.test(native);
  const key = path.posix.normalize(`${native}/`);
  return ignoresCase ? key.toLowerCase() : key;
}

/** The folder itself, then each one above it. */
export function ancestry(folder: string): string[] {
  const rules = pathRules(folder);
  const folders = [rules.normalize(folder).replace(/(?<=[^:\\/])[\\/]$/, '')];
  for (let current = folder; rules.dirname(current) !== current;) {
    current = rules.dirname(current);
    folders.push(current);
  }
  return folders;
}

/** Where `folder` is once `from` has become `to`, or undefined if it is not inside `from`. */
export function rebase(folder: string, from: string, to: string): string | undefined {
  const folders = ancestry(folder);
  const fromKey = folderKey(from);
  const depth = folders.findIndex((above) => folderKey(above) === fromKey);
  if (depth < 0) return undefined;
  const names = folders.slice(0, depth).map((inner) => pathRules(folder).basename(inner));
  return pathRules(to).join(to, ...names.reverse());
}
