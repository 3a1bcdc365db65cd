import type { ImportProblem } from '#shared/api/import.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { AgentId } from '#shared/model.ts';
import { agents } from '../../agents/registry.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import type { Importer } from './importer.ts';
import { currentScopes, enabledAgents } from './settings.ts';
import { RootWatcher } from './watcher.ts';

// An agent writes a turn's last records in a quick burst.
const GATHERING_MS = 15;

/** Events can be lost, so the folders are also scanned now and then. The more sessions, the more a scan costs. */
const RESCAN = { watched: { ms: 60_000, msPerSession: 15 }, unwatched: { ms: 2_000, msPerSession: 3 } };

/** Keeps the importer going for as long as a host stays: on watch events, when a session is due, and on a slow clock. */
export class LiveImport {
  readonly #db: ReadDb;
  readonly #importer: Importer;
  readonly #problems = new Map<string, ImportProblem & { agent: AgentId }>();
  readonly #hints = new Map<string, { agent: AgentId; location: string }>();
  readonly #timers: Partial<Record<'hints' | 'due' | 'rescan', NodeJS.Timeout>> = {};
  readonly #watchers: RootWatcher[] = [];
  #dueCheckedAt = Date.now();
  #stopped = false;

  /** It begins after `wait`, such as for the one before it to stop. */
  constructor(db: ReadDb, importer: Importer, wait: Promise<unknown> = Promise.resolve()) {
    this.#db = db;
    this.#importer = importer;
    // Setting up the watches takes a look at every file, which must not hold up the first chats.
    importer.onScanned = () => this.#watchRoots();
    importer.work.onStored = () => this.#wakeWhenDue();
    inBackground(wait.then(() => this.#rescan()));
  }

  problemsOf(id: AgentId): ImportProblem[] {
    return [...this.#problems.values()].flatMap(({ agent, ...problem }) => (agent === id ? [problem] : []));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    for (const timer of Object.values(this.#timers)) clearTimeout(timer);
    await Promise.all(this.#watchers.map((watcher) => watcher.close()));
  }

  #watchRoots(): void {
    if (this.#stopped || this.#watchers.length > 0) return;
    for (const { agent, roots } of Object.values(currentScopes(this.#db)))
      for (const root of roots) this.#watchers.push(this.#watch(agent, root));
  }

  #watch(agent: AgentId, root: string): RootWatcher {
    return new RootWatcher(agents[agent], root, {
      changed: (location) => {
        if (this.#hints.size === 0) this.#after('hints', GATHERING_MS, () => this.#takeHints());
        this.#hints.set(`${agent} ${location}`, { agent, location });
      },
      failed: (problem) => {
        const isFirst = this.#problems.size === 0;
        this.#problems.set(root, { agent, ...problem });
        if (isFirst) this.#rescanLater();
      },
    });
  }

  #takeHints(): void {
    for (const { agent, location } of this.#hints.values())
      inBackground(this.#importer.notice(agent, location));
    this.#hints.clear();
  }

  #rescan(): void {
    if (this.#stopped || enabledAgents(this.#db).length === 0) return;
    this.#wakeWhenDue();
    inBackground(this.#importer.pass('new').finally(() => this.#rescanLater()));
  }

  #rescanLater(): void {
    const { ms, msPerSession } = this.#problems.size > 0 ? RESCAN.unwatched : RESCAN.watched;
    const sessions = this.#importer.onDisk.values().reduce((sum, each) => sum + each.sessions.size, 0);
    this.#after('rescan', Math.max(ms, sessions * msPerSession), () => this.#rescan());
  }

  #wakeWhenDue(): void {
    const next = this.#db.value<number | null>(
      'SELECT min(due_at) FROM sources WHERE due_at > ?',
      this.#dueCheckedAt,
    );
    if (!next) return;
    this.#after('due', Math.min(next - Date.now(), RESCAN.watched.ms), () => {
      this.#dueCheckedAt = Date.now();
      inBackground(this.#importer.read([]));
      this.#wakeWhenDue();
    });
  }

  #after(timer: 'hints' | 'due' | 'rescan', ms: number, work: () => void): void {
    clearTimeout(this.#timers[timer]);
    if (!this.#stopped) this.#timers[timer] = setTimeout(work, Math.max(1, ms));
  }
}

// Expected failures are on show already: a read-only workspace in the status, an unreadable file in the health.
function inBackground(work: Promise<unknown>): void {
  work.catch((error: unknown) => error instanceof AfterwordError || logFailure('live import', error));
}
