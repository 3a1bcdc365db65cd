import path from 'node:path';
import type { ImportStatus } from '#shared/api/import.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { AgentId } from '#shared/model.ts';
import type { AgentRoot, Session } from '../../agents/agent.ts';
import { addressIn, lastModified, totalSize } from '../../agents/discovery.ts';
import { agents } from '../../agents/registry.ts';
import type { Writer } from '../contract/feature.ts';
import { importNotes } from '../notes/import-notes.ts';
import { FollowUps } from './follow-ups.ts';
import { OnDisk } from './on-disk.ts';
import type { Request } from './queue.ts';
import { ReadingWork } from './reading-work.ts';
import { rescueSwept } from './rescue.ts';
import { currentScopes } from './settings.ts';
import type { Scope } from './settings.ts';
import { filesOf, needsReading, sourceOf, sourceStates } from './sources.ts';
import type { SourceState, Thoroughness } from './sources.ts';
import { TitleIndexes } from './titles.ts';

// A session jumps the queue when it is in use, unless it would hold up the others that are.
const IN_USE_MS = 60_000;
const MOST_URGENT_BYTES = 50_000_000;

/** Decides what is read and when. It runs on the writer thread, and leaves the reading to parser threads. */
export class Importer {
  readonly onDisk = new OnDisk();
  readonly #writer: Writer;
  readonly #titles = new TitleIndexes();
  readonly #followUps = new FollowUps();
  readonly #work: ReadingWork;
  #scans = 0;
  #abandoning: Promise<void> | undefined;
  #stopped = false;
  onScanned = () => {};
  onStored = () => {};

  constructor(writer: Writer) {
    this.#writer = writer;
    this.#work = new ReadingWork(writer, {
      titleOf: (piece) => this.#titles.titleOf(piece),
      stored: (pieces) => {
        this.#followUps.note(pieces);
        this.onStored();
      },
    });
  }

  get status(): ImportStatus {
    const { size, done } = this.#work.queue;
    return { waiting: size, done, scanning: this.#scans > 0, pausedWhile: this.#writer.importPauses.reason };
  }

  /** From now on a long history is read at the lowest priority. */
  becomeResident(): void {
    this.#work.resident = true;
  }

  /** The sessions of the enabled agents that need reading, newest first. */
  async scan(thoroughness: Thoroughness): Promise<Request[]> {
    const requests = await Promise.all(this.#scopes.map((scope) => this.#scanAgent(scope, thoroughness)));
    return requests.flat().sort((a, b) => lastModified(b.session) - lastModified(a.session));
  }

  /** Imports all that is new, and gives the sessions that were read. */
  async pass(thoroughness: Thoroughness): Promise<Session[]> {
    // A change of settings drops the work in hand, and the pass then begins again under the new ones.
    for (;;) {
      const abandoning = this.#abandoning;
      await abandoning;
      if (this.#stopped)
        throw new AfterwordError('unavailable', 'The import was stopped. Run it again to go on.');
      const attempt = this.#passOnce(thoroughness);
      await Promise.allSettled([attempt]);
      if (abandoning === this.#abandoning) return attempt;
    }
  }

  async #passOnce(thoroughness: Thoroughness): Promise<Session[]> {
    const requests = await this.scan(thoroughness);
    this.onScanned();
    for (const scope of this.#scopes) await this.#refreshTitles(scope);
    await this.#read(requests);
    for (const scope of this.#scopes) {
      if (scope.rescue && !this.#stopped) await rescueSwept(this.#writer, this.#work.parser, scope);
      await this.#importNotes(scope);
    }
    return requests.map(({ session }) => session);
  }

  /** A watch event is only a hint: this looks at what is really there. */
  async noticeFile(root: AgentRoot, address: string): Promise<void> {
    const { agent, folder } = root;
    const scope = this.#scopeOf(agent.id);
    if (!scope) return;
    const location = path.join(folder, address);
    const id = agent.sessionIdOf(address);
    if (id !== undefined) await this.#readOne(agent.id, id, [location]);
    else if (address === agent.titleIndex?.address) await this.#refreshTitles(scope);
    else if (agent.memory.identify(address)) await this.#importNotes(scope, location);
  }

  async noticeFolder({ agent, folder }: AgentRoot, under: string): Promise<void> {
    const scope = this.#scopeOf(agent.id);
    if (!scope) return;
    if (under === '' || agent.sessionFolders.test(under)) {
      const requests =
        under === '' ? await this.#scanAgent(scope, 'new') : await this.#scanUnder(scope, folder, under);
      await this.#refreshTitles(scope);
      this.#work.add(requests);
    }
    await this.#importNotes(scope, under === '' ? undefined : path.join(folder, under));
    await this.#read([]);
  }

  /** Reads the sessions whose open turn has been silent for long enough, and those that failed some time ago. */
  async readDue(): Promise<void> {
    const due = this.#writer.db.all<{ agent: AgentId; id: string }>(
      'SELECT agent, session_id AS id FROM sources WHERE due_at BETWEEN 1 AND ?',
      Date.now(),
    );
    await this.#read(due.flatMap(({ agent, id }) => this.#requestFor(agent, id) ?? []));
  }

  /** Reads one session ahead of all others, and waits only for that. */
  async readNow(agent: AgentId, id: string, file?: string | null): Promise<void> {
    const scope = this.#scopeOf(agent);
    if (!scope) return;
    const isOwn = (folder: string) =>
      agents[agent].sessionIdOf(addressIn({ agent: agents[agent], folder }, file ?? folder) ?? '') === id;
    const named = file && scope.roots.some(isOwn) ? [file] : [];
    const known = this.onDisk.of(agent);
    if (!known || (named.length === 0 && !known.sessions.has(id))) await this.#scanAgent(scope, 'new');
    await this.#refreshTitles(scope);
    const request = this.#requestFor(agent, id, named);
    if (!request) return;
    this.#work.add([{ ...request, urgent: true }]);
    await this.#work.queue.settled(request.session);
  }

  /** Drops the work in hand. What has been stored stays, and the next pass finds the rest. */
  abandon(): Promise<void> {
    return (this.#abandoning = this.#work.abandon());
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.abandon();
    await this.#work.parser.stop();
  }

  get #scopes(): Scope[] {
    return this.#stopped ? [] : Object.values(currentScopes(this.#writer.db));
  }

  #scopeOf(agent: AgentId): Scope | undefined {
    return this.#scopes.find((scope) => scope.agent === agent);
  }

  async #scanAgent({ agent, roots, since }: Scope, thoroughness: Thoroughness): Promise<Request[]> {
    const { db, announce } = this.#writer;
    const isFirst = !this.onDisk.of(agent);
    this.#scans++;
    try {
      const scanning = this.#work.parser.call('scan', { agent, roots });
      await Promise.resolve(); // The call is on its way, so the disk and the database are read side by side.
      const sources = sourceStates(db, agent);
      const found = await scanning;
      this.onDisk.replace(agent, found);
      return found.sessions.flatMap((session) => {
        const source = sources.get(session.id);
        const isWanted = needsReading(db, session, source, { since, thoroughness });
        return isWanted ? [{ session, thoroughness, urgent: isInUse(session, source) }] : [];
      });
    } finally {
      this.#scans--;
      if (isFirst) announce();
    }
  }

  async #scanUnder({ agent }: Scope, root: string, under: string): Promise<Request[]> {
    const { sessions } = await this.#work.parser.call('scan', { agent, roots: [root], under });
    return sessions.flatMap(
      ({ id, files }) =>
        this.#requestFor(
          agent,
          id,
          files.map((file) => file.path),
        ) ?? [],
    );
  }

  #requestFor(agent: AgentId, id: string, morePaths?: string[]): Request | undefined {
    const session = this.onDisk.lookAgain(agent, id, morePaths);
    return (
      session && {
        session,
        thoroughness: 'new',
        urgent: isInUse(session, sourceOf(this.#writer.db, session)),
      }
    );
  }

  async #readOne(agent: AgentId, id: string, paths: string[]): Promise<void> {
    // Before the first scan its other files are not known. That scan, or the one after it, will find the change.
    const request = this.onDisk.of(agent) && this.#requestFor(agent, id, paths);
    if (request) await this.#read([request]);
  }

  async #read(requests: Request[]): Promise<void> {
    for (let next = requests; !this.#stopped;) {
      this.#work.add(next);
      await this.#work.idle();
      if (this.#stopped) return;
      next = this.#followUps.take(this.#writer.db, this.onDisk);
      if (next.length === 0) return;
    }
  }

  #refreshTitles(scope: Scope): Promise<void> {
    return this.#titles.refresh(this.#writer, this.#work.parser, scope);
  }

  async #importNotes({ agent, roots, projectId }: Scope, only?: string): Promise<void> {
    if (this.#stopped) return;
    await importNotes(this.#writer, {
      roots: roots.map((folder) => ({ agent: agents[agent], folder })),
      projectId,
      only,
    });
  }
}

function isInUse(session: Session, source: SourceState | undefined): boolean {
  if (lastModified(session) < Date.now() - IN_USE_MS) return false;
  const read = source && source.dueAt !== 0 ? totalSize(filesOf(source)) : 0;
  return totalSize(session.files) - read < MOST_URGENT_BYTES;
}
