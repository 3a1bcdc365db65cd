import fs from 'node:fs';
import path from 'node:path';
import { ancestry } from './folder-paths.ts';

export interface Checkout {
  /** The folder that holds `.git`. */
  root: string;
  /** The main checkout: the same folder, unless this one is a worktree. */
  repository: string;
}

/** The git checkout that a folder is in. Git need not be installed, and the folder itself may be gone. */
export function checkoutOf(folder: string): Checkout | undefined {
  if (!path.isAbsolute(folder)) return undefined;
  for (const root of ancestry(folder)) {
    const marker = path.join(root, '.git');
    if (fs.existsSync(marker)) return { root, repository: mainCheckout(marker) ?? root };
  }
  return undefined;
}

/** A worktree's `.git` is a file that names `REPOSITORY/.git/worktrees/NAME`. A submodule's names `modules`. */
function mainCheckout(marker: string): string | undefined {
  try {
    if (!fs.statSync(marker).isFile()) return undefined;
    const common = /^gitdir: *(.+)[\\/]worktrees[\\/][^\\/\n]+$/m.exec(fs.readFileSync(marker, 'utf8'))?.[1];
    if (!common) return undefined;
    const gitFolder = path.resolve(path.dirname(marker), common);
    // A bare repository is `NAME.git`, or hidden beside its worktrees as `.bare`.
    return path.basename(gitFolder).startsWith('.') ? path.dirname(gitFolder) : gitFolder;
  } catch {
    return undefined;
  }
}

/** Undefined outside a checkout, and where no branch is checked out. */
export function branchOf(folder: string): string | undefined {
  const root = checkoutOf(folder)?.root;
  if (!root) return undefined;
  const read = (file: string) => fs.readFileSync(file, 'utf8');
  try {
    const marker = path.join(root, '.git');
    const gitFolder = isFolder(marker) ? marker : read(marker).replace('gitdir:', '').trim();
    const branch = /^ref: refs\/heads\/(.+)/.exec(read(path.resolve(root, gitFolder, 'HEAD')))?.[1];
    // With references in a reftable, the file is a placeholder.
    return branch === '.invalid' ? undefined : branch;
  } catch {
    return undefined;
  }
}

/** With links resolved, as the agents record their folders. A folder that cannot be reached stays as it is. */
export function realFolder(folder: string): string {
  try {
    return path.isAbsolute(folder) ? fs.realpathSync.native(folder) : folder;
  } catch {
    return folder;
  }
}

export function isFolder(folder: string): boolean {
  try {
    return path.isAbsolute(folder) && fs.statSync(folder).isDirectory();
  } catch {
    return false;
  }
}
