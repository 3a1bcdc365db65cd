import path from 'node:path';
import type { FSWatcher } from 'chokidar';
import type { ImportProblem } from '#shared/api/import.ts';
import { codeOf } from '#shared/errors.ts';
import type { Agent } from '../../agents/agent.ts';
import { addressIn } from '../../agents/reading/session-files.ts';
import { isGone } from '../../platform/files/errors.ts';

interface Listener {
  /** Something may have happened to this file, or in this folder before it was watched. */
  changed(location: string): void;
  /** Some folders cannot be watched. */
  failed(problem: ImportProblem): void;
}

const RENEWAL_MS = 500;

/** Watches the folders of one root, which need not exist yet. Files get no watches, so their number costs nothing. */
export class RootWatcher {
  readonly #agent: Agent;
  readonly #root: string;
  readonly #listener: Listener;
  #watcher: Promise<FSWatcher>;
  #renewal: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(agent: Agent, root: string, listener: Listener) {
    this.#agent = agent;
    this.#root = root;
    this.#listener = listener;
    this.#watcher = this.#watch();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#renewal);
    await (await this.#watcher).close();
  }

  async #watch(): Promise<FSWatcher> {
    const { watch } = await import('chokidar');
    const { changed, failed } = this.#listener;
    const folders = new Set<string | undefined>();
    let isReady = false;
    return watch(this.#root, {
      ignorePermissionErrors: true, // The scan reports those.
      atomic: false,
      ignored: (location, stats) => stats?.isFile() === true || !this.#isWanted(location),
    })
      .on('raw', (event, name, details) => {
        const { watchedPath = this.#root } = details as { watchedPath?: string };
        const address = addressIn(this.#root, path.resolve(watchedPath, name ?? ''));
        if (address && !folders.has(address)) changed(path.join(this.#root, address));
        else if (address && event === 'rename') this.#renewSoon();
      })
      .on('addDir', (folder) => {
        const address = addressIn(this.#root, folder);
        folders.add(address);
        if (isReady && address !== undefined) changed(folder);
      })
      .on('ready', () => {
        isReady = true;
        changed(this.#root);
      })
      .on('error', (error) => {
        if (!isGone(error) && codeOf(error) !== 'ELOOP') failed(notWatched(this.#root, error));
      });
  }

  #isWanted(location: string): boolean {
    const address = addressIn(this.#root, location);
    if (!address) return true; // The root, or a folder that stands in for it until it exists.
    const { sessionFolders, memory } = this.#agent;
    return sessionFolders.test(address) || memory?.folders.test(address) === true;
  }

  /** A folder that is removed and made again at once can get its old inode, and chokidar then keeps a dead watch. */
  #renewSoon(): void {
    if (process.platform !== 'linux' || this.#closed) return;
    this.#renewal ??= setTimeout(() => {
      this.#renewal = undefined;
      this.#watcher = this.#watcher.then((old) => old.close()).then(() => this.#watch());
    }, RENEWAL_MS);
  }
}

function notWatched(folder: string, error: unknown): ImportProblem {
  const isLimit = codeOf(error) === 'ENOSPC' || codeOf(error) === 'EMFILE';
  const why = isLimit ? "The system's limit on watches has been reached" : 'It cannot be watched';
  return { path: folder, kind: 'not-watched', cause: `${why}, so new turns arrive a little later.` };
}
