import type { Asker } from '#shared/api/memory.ts';
import type { Outdated } from '#shared/api/recall.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { RecallScope } from '#shared/recall-scopes.ts';
import { FOR_ALL } from '../../archive/notes/rows.ts';
import {
  linkedProjects,
  projectForFolder,
  repositoryOf,
  repositoryRoot,
} from '../../archive/projects/placement.ts';
import { placedWhere } from '../../archive/projects/places.ts';
import type { Place } from '../../archive/projects/places.ts';
import { mayHoldPrivate, PRIVACY_COLUMNS, privacyIn } from '../../archive/projects/privacy.ts';
import type { PrivacyColumns } from '../../archive/projects/privacy.ts';
import type { SearchableDb } from '../../archive/words/word-index.ts';
import type { Condition } from '../../platform/database/conditions.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { folderKey } from '../../platform/files/folder-paths.ts';
import type { WorkspacePaths } from '../../platform/workspace/paths.ts';
import { choicesFor } from '../import/settings.ts';
import { outdatedIn } from '../quoting/outdated.ts';
import { SHOWN, WITHHELD } from '../quoting/shown.ts';
import type { Scope } from '../search/scope.ts';
import { scopeOf } from './connections.ts';

export type Standing = 'here' | 'elsewhere' | 'hidden';

const present = <Value>(...values: (Value | null | undefined)[]) => values.flatMap((value) => value ?? []);

/** What one session may be shown. Every hook and every tool looks through it. */
export class Vantage<Db extends ReadDb = SearchableDb> {
  readonly db: Db;
  readonly asker: Asker;
  /** The ids of the messages and notes that are never recalled. */
  readonly withheld: ReadonlySet<string>;
  /** The private projects that this session's own words are kept for. */
  readonly privateTo: readonly string[];
  readonly #scope: RecallScope;
  readonly #repository: string;
  readonly #isLinked: boolean;
  /** The projects that the session works in, by a link or because the user moved its chat there. */
  readonly #joined: ReadonlySet<string>;
  /** Those that it only happens to be in. Every unlinked folder shares the project for sessions. */
  readonly #assigned: ReadonlySet<string>;
  #outdated: ReadonlyMap<string, Outdated> | undefined;

  constructor(db: Db, asker: Asker, scope: RecallScope) {
    const { agent, cwd, sessionId } = asker;
    const linked = linkedProjects(db, cwd, Date.now());
    const chat = db.get<PrivacyColumns & { wasMoved: number }>(
      `SELECT ${PRIVACY_COLUMNS}, stamps -> '$.project_id' NOT NULL AS wasMoved FROM chats WHERE session_id = ?`,
      sessionId ?? null,
    );
    const forSessions = agent && linked.length === 0 ? choicesFor(db, agent).projectId : null;
    this.db = db;
    this.asker = asker;
    this.withheld = new Set(db.column<string>(WITHHELD));
    this.#scope = scope;
    this.#repository = folderKey(repositoryRoot(cwd));
    this.#isLinked = linked.length > 0;
    this.#joined = new Set([...linked, ...present(chat?.wasMoved ? chat.ownProject : null)]);
    this.#assigned = new Set(present(chat?.ownProject, projectForFolder(db, null, forSessions)));
    const projects = [...this.#joined, ...this.#assigned].map((id) => ({ ownProject: id, keptFor: null }));
    this.privateTo = [...projects, ...present(chat)].flatMap(privacyIn(db));
  }

  standingOf({ folder, at, projectId, privateTo }: Place): Standing {
    const isOwnRepository = () =>
      folder !== null && folderKey(repositoryOf(this.db, folder, at)) === this.#repository;
    const isInside = (id: string) => this.#joined.has(id) || (this.#assigned.has(id) && isOwnRepository());
    if (privateTo.length > 0) return privateTo.every(isInside) ? 'here' : 'hidden';

    // A chat from before its folder was linked, or in a folder with several links, has no project of its own.
    const linked = folder ? linkedProjects(this.db, folder, at) : [];
    const projects = projectId ? [projectId] : linked;
    if (projects.some((id) => this.#joined.has(id) || this.#assigned.has(id))) return 'here';
    // Links can divide one repository into several projects.
    const isOtherPart = this.#isLinked && linked.length > 0;
    if (!isOtherPart && isOwnRepository()) return 'here';
    return this.#scope === 'all' ? 'elsewhere' : 'hidden';
  }

  /** The project that a note made in this session gets. */
  get ownProject(): string | null {
    const projects = [...this.#joined, ...this.#assigned];
    return (
      projects.find((id) => this.privateTo.includes(id)) ??
      projectForFolder(this.db, this.asker.cwd, projects.at(-1), Date.now())
    );
  }

  /** The messages and notes that are marked as outdated, by id, with what this session may know of what holds now. */
  get outdated(): ReadonlyMap<string, Outdated> {
    return (this.#outdated ??= outdatedIn(this.db, () => this.within('notes')));
  }

  get searchScope(): Scope {
    const [chats, notes] = [this.within('chats'), this.within('notes')];
    return { chats, notes, withoutUndone: true, withoutMessages: [...this.withheld] };
  }

  /** The chats or notes that may be shown, as conditions on that table with `projects` joined. */
  within(table: 'chats' | 'notes', { onlyHere = false } = {}): Condition[] {
    return [SHOWN[table], ...this.places(table, { onlyHere })];
  }

  /** The part of `within` that scope and privacy ask for, which is usually none. */
  places(table: 'chats' | 'notes', { onlyHere = false } = {}): Condition[] {
    if (!onlyHere && this.#scope === 'all' && !mayHoldPrivate(this.db, table)) return [];
    const wanted = new Set<Standing>(onlyHere ? ['here'] : ['here', 'elsewhere']);
    const [placed, ...values] = placedWhere(this.db, table, (place) => wanted.has(this.standingOf(place)));
    return [[table === 'notes' ? `${placed} OR ${FOR_ALL}` : placed, ...values]];
  }
}

export function vantageOf<Db extends ReadDb>(db: Db, paths: WorkspacePaths, asker: Asker): Vantage<Db> {
  const scope = scopeOf(paths, asker.agent);
  if (!scope) throw new AfterwordError('forbidden', 'The user has disconnected this agent from Afterword.');
  return new Vantage(db, asker, scope);
}
