import path from 'node:path';
import type { FSWatcher } from 'chokidar';
import type { ImportProblem } from '#shared/api/import.ts';
import { codeOf } from '#shared/errors.ts';
import type { AgentRoot } from '../agents/agent.ts';
import { addressIn, isGone } from '../agents/discovery.ts';

interface Listener {
  /** Something may have happened to this file or folder. */
  changed(address: string): void;
  /** A folder is watched from now on, and may have been written to before that. */
  folderAdded(address: string): void;
  ready(): void;
  /** Some folders cannot be watched. */
  failed(problem: ImportProblem): void;
}

/** Watches the folders of one root, which need not exist yet. Files get no watches, so their number costs nothing. */
export async function watchRoot(root: AgentRoot, listener: Listener): Promise<FSWatcher> {
  const { watch } = await import('chokidar');
  const { sessionFolders, memoryFolders } = root.agent;
  const isWatched = (address: string | undefined) =>
    !address ||
    (!/\.(?:jsonl|zst|md)$/i.test(address) && (sessionFolders.test(address) || memoryFolders.test(address)));
  const report = (location: string, to: (address: string) => void) => {
    const address = addressIn(root, location);
    if (address !== undefined) to(address);
  };

  return watch(root.folder, {
    ignoreInitial: true,
    ignorePermissionErrors: true, // The scan reports those.
    atomic: false,
    ignored: (location, stats) => stats?.isFile() === true || !isWatched(addressIn(root, location)),
  })
    .on('raw', (_event, name, details) => {
      const { watchedPath } = details as { watchedPath?: string };
      if (name && watchedPath) report(path.resolve(watchedPath, name), listener.changed);
    })
    .on('addDir', (folder) => report(folder, listener.folderAdded))
    .on('ready', listener.ready)
    .on('error', (error) => {
      if (!isGone(error) && codeOf(error) !== 'ELOOP') listener.failed(notWatched(root.folder, error));
    });
}

function notWatched(folder: string, error: unknown): ImportProblem {
  const isLimit = codeOf(error) === 'ENOSPC' || codeOf(error) === 'EMFILE';
  const why = isLimit ? "The system's limit on watches has been reached" : 'It cannot be watched';
  return { path: folder, kind: 'not-watched', cause: `${why}, so new turns arrive a little later.` };
}
