import type { Asker } from '#shared/api/memory.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { RecallScope } from '#shared/recall-scopes.ts';
import { linkedProjects, projectForFolder, repositoryRoot } from '../../archive/projects/placement.ts';
import { placedWhere } from '../../archive/projects/places.ts';
import type { Place } from '../../archive/projects/places.ts';
import type { Condition } from '../../platform/database/conditions.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { folderKey } from '../../platform/files/folder-paths.ts';
import type { WorkspacePaths } from '../../platform/workspace/paths.ts';
import { choicesFor } from '../import/settings.ts';
import { repositoryOf } from '../quoting/origin.ts';
import { SHOWN, WITHHELD } from '../quoting/shown.ts';
import type { Scope } from '../search/scope.ts';
import { scopeOf } from './connections.ts';

export type Standing = 'here' | 'elsewhere' | 'hidden';

/** What one session may be shown. Every hook and every tool looks through it. */
export class Vantage {
  readonly db: ReadDb;
  readonly asker: Asker;
  /** The ids of the messages and notes that are never recalled. */
  readonly withheld: ReadonlySet<string>;
  readonly #scope: RecallScope;
  readonly #repository: string;
  readonly #isLinked: boolean;
  readonly #projects: ReadonlySet<string | null | undefined>;
  readonly #private: ReadonlySet<string>;

  constructor(db: ReadDb, asker: Asker, scope: RecallScope) {
    const { agent, cwd, sessionId } = asker;
    const linked = linkedProjects(db, cwd);
    const ofChat = db.value<string>('SELECT project_id FROM chats WHERE session_id = ?', sessionId ?? null);
    this.db = db;
    this.asker = asker;
    this.withheld = new Set(db.column<string>(WITHHELD));
    this.#scope = scope;
    this.#repository = folderKey(repositoryRoot(cwd));
    this.#isLinked = linked.length > 0;
    this.#projects = new Set([
      ...linked,
      ofChat,
      this.#isLinked ? null : agent && choicesFor(db, agent).projectId,
    ]);
    this.#private = new Set(db.column<string>('SELECT id FROM projects WHERE private AND NOT removed'));
  }

  standingOf({ folder, projectId }: Place): Standing {
    // A chat from before its folder was linked, or in a folder with several links, has no project of its own.
    const linked = folder ? linkedProjects(this.db, folder) : [];
    const projects = projectId ? [projectId] : linked;
    const closed = [projectId, ...linked].filter((id) => id && this.#private.has(id));
    if (closed.some((id) => !this.#projects.has(id))) return 'hidden';
    if (projects.some((id) => this.#projects.has(id))) return 'here';
    // Links can divide one repository into several projects.
    const isOtherPart = this.#isLinked && linked.length > 0;
    if (folder && !isOtherPart && folderKey(repositoryOf(this.db, folder)) === this.#repository)
      return 'here';
    return this.#scope === 'all' ? 'elsewhere' : 'hidden';
  }

  /** The project that a note made in this session gets. */
  get ownProject(): string | null {
    const projects = [...this.#projects].filter((id) => typeof id === 'string');
    return (
      projects.find((id) => this.#private.has(id)) ??
      projectForFolder(this.db, this.asker.cwd, projects.at(-1))
    );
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
    if (!onlyHere && this.#scope === 'all' && this.#private.size === 0) return [];
    const wanted = new Set<Standing>(onlyHere ? ['here'] : ['here', 'elsewhere']);
    return [placedWhere(this.db, table, (place) => wanted.has(this.standingOf(place)))];
  }
}

export function vantageOf(db: ReadDb, paths: WorkspacePaths, asker: Asker): Vantage {
  const scope = scopeOf(paths, asker.agent);
  if (!scope) throw new AfterwordError('forbidden', 'The user has disconnected this agent from Afterword.');
  return new Vantage(db, asker, scope);
}
