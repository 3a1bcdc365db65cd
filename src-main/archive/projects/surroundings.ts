import { checkoutOf, isFolder, realFolder } from '../../platform/files/checkouts.ts';
import { ancestry, folderKey, rebase } from '../../platform/files/folder-paths.ts';

/** What the disk says about a folder today. */
interface Surroundings {
  exists: boolean;
  repository: string;
  /** For a folder in a worktree: the same level of its repository. */
  twin: string | undefined;
  /** Of all folders that it counts as being in, nearest first. */
  keys: string[];
}

// Thousands of chats share a few folders, so the disk is asked about each of them only now and then.
const CACHE_MS = 10_000;
const cache = { folders: new Map<string, Surroundings>(), expires: 0 };

export function surroundings(folder: string): Surroundings {
  if (Date.now() > cache.expires) {
    cache.folders.clear();
    cache.expires = Date.now() + CACHE_MS;
  }
  let found = cache.folders.get(folder);
  if (!found) cache.folders.set(folder, (found = explore(folder)));
  return found;
}

/** For when the user has just changed the disk. */
export function lookAgain(): void {
  cache.folders.clear();
}

function explore(folder: string): Surroundings {
  const real = realFolder(folder);
  const checkout = checkoutOf(real);
  // Each level of a worktree stands for the same level of its repository.
  const inCheckout = checkout
    ? ancestry(real).flatMap((inner) => {
        const twin = rebase(inner, checkout.root, checkout.repository);
        return twin ? [inner, twin] : [];
      })
    : [];
  const repository = checkout?.repository ?? real;
  const folders = [...inCheckout, ...ancestry(repository), ...ancestry(real), ...ancestry(folder)];
  const keys = [...new Set(folders.map((each) => folderKey(each)))];
  const isWorktree = checkout && checkout.root !== repository;
  const twin = isWorktree ? rebase(real, checkout.root, repository) : undefined;
  return { exists: isFolder(real), repository, twin, keys };
}
