// Writes `kept_for`. Entries are only ever added or lifted, so copies merge to the same value in any order.
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';
import { timeOfPosition } from '../../text/messages/arrival.ts';
import type { ChatFacts } from '../../text/messages/arrival.ts';
import { editField, mergeStamped } from '../schema/stamped.ts';
import type { Stamp } from '../schema/stamped.ts';
import { chatDeletion } from '../tombstones/chat-deletions.ts';
import { eraOf, TIME_IN_FOLDER, turnsElsewhere } from './moves.ts';
import { pastes } from './pastes.ts';
import type { Descent } from './pastes.ts';
import { linksByWhereabouts, mainFolderOf, UNPLACED } from './placement.ts';
import { entriesOf, keptProjects, LIFTED, LOST_PROJECT, PRIVACY_COLUMNS, privacyIn } from './privacy.ts';
import type { PrivacyColumns } from './privacy.ts';

type Table = 'chats' | 'notes';

const PRIVATE_PROJECTS = `SELECT id FROM projects WHERE private
  UNION SELECT project_id FROM folder_links WHERE was_private AND project_id NOT IN (SELECT id FROM projects)`;

const LINKED_PROJECTS = 'SELECT project_id FROM folder_links EXCEPT SELECT id FROM projects WHERE removed';

function fieldsOf(db: ReadDb, table: Table, id: string): PrivacyColumns | undefined {
  return db.get<PrivacyColumns>(`SELECT ${PRIVACY_COLUMNS} FROM ${table} WHERE id = ?`, id);
}

/** The projects that any of these stored chats or notes is private to. */
export function privacyOf(db: ReadDb, table: Table, ids: readonly string[]): string[] {
  const sql = `SELECT DISTINCT ${PRIVACY_COLUMNS} FROM ${table} WHERE id ${AMONG}`;
  return [...new Set(db.all<PrivacyColumns>(sql, JSON.stringify(ids)).flatMap(privacyIn(db)))];
}

/** The stamp grows with the value, so that a union beats each of its parts. */
function union(entries: string[]): { value: string; stamp: Stamp } {
  const all = new Set(entries);
  const standing = [...all].filter((entry) => !all.has(LIFTED + entry)).sort();
  const lifts = standing.filter((entry) => entry.startsWith(LIFTED));
  return { value: standing.join(' '), stamp: [standing.length + lifts.length, ''] };
}

function addEntries(db: WriteDb, table: Table, id: string, keptFor: string | null, added: string[]): boolean {
  const { value, stamp } = union([...entriesOf(keptFor), ...added]);
  if (value === (keptFor ?? '')) return false;
  mergeStamped(db, table, { id, fields: { kept_for: value }, stamps: { kept_for: stamp } });
  return true;
}

/** Keeps a chat or note for private projects, except those that the user has lifted. Says whether that was news. */
export function keepFor(db: WriteDb, table: Table, id: string, projects: readonly string[]): boolean {
  const fields = projects.length > 0 && fieldsOf(db, table, id);
  if (!fields) return false;
  const others = projects.filter((project) => project !== fields.ownProject);
  return addEntries(db, table, id, fields.keptFor, others);
}

/** The user's own choice of a project, or of none. It lifts whatever else kept the chat or note private. */
export function moveTo(db: WriteDb, table: Table, ids: readonly string[], projectId: string | null) {
  const countPrivate = () => ids.filter((id) => privacyOf(db, table, [id]).length > 0).length;
  const before = countPrivate();
  for (const id of ids) {
    const lifts = privacyOf(db, table, [id]).flatMap((other) => (other === projectId ? [] : LIFTED + other));
    editField(db, table, id, 'project_id', projectId);
    addEntries(db, table, id, fieldsOf(db, table, id)?.keptFor ?? null, lifts);
  }
  keepPrivate(db, table, ids);
  return { released: Math.max(0, before - countPrivate()) };
}

/** A record from elsewhere, with all that this computer keeps it for as well. */
export function withOwnKeeping<
  Arrived extends { id: string; fields: { kept_for?: string | undefined }; stamps: object },
>(db: ReadDb, table: Table, record: Arrived): Arrived {
  const arrived = record.fields.kept_for;
  if (arrived === undefined) return record;
  const own = fieldsOf(db, table, record.id)?.keptFor ?? null;
  const { value, stamp } = union([...entriesOf(arrived), ...entriesOf(own)]);
  return {
    ...record,
    fields: { ...record.fields, kept_for: value },
    stamps: { ...record.stamps, kept_for: stamp },
  };
}

/** Gives the function to call once records have been merged. This computer's links apply to them too. */
export function keepingAfterMerge(db: WriteDb): (records: readonly { type: string; id: string }[]) => void {
  const marks = () =>
    db.value('SELECT group_concat(id || private || removed) FROM projects WHERE private OR removed');
  const before = marks();
  return (records) => {
    if (marks() !== before) return keepAllPrivate(db);
    const ids = (wanted: string) => records.filter(({ type }) => type === wanted).map(({ id }) => id);
    keepPrivate(db, 'chats', [...ids('chat'), ...ids('deletion')]);
    keepPrivate(db, 'notes', ids('note'));
  };
}

const isOwed = setting('privacy-owed', false);

/** True after an upgrade from a release that judged privacy by this computer's links. */
export const isKeepingOwed = isOwed.read;

/** Call it after any change to links, moves or private marks. */
export function keepAllPrivate(db: WriteDb): void {
  keepPrivate(db, 'chats');
  keepPrivate(db, 'notes');
  if (isOwed.read(db)) isOwed.write(db, false);
}

/** The private projects that these folders are linked to, each as it was at its time. */
function privateLinks(db: ReadDb, places: readonly { folder: string; at: number }[]): string[] {
  const marked = db.column<string>(PRIVATE_PROJECTS);
  if (marked.length === 0) return [];
  const linked = new Set(places.flatMap(({ folder, at }) => linksByWhereabouts(db, folder, at).flat()));
  return marked.filter((id) => linked.has(id));
}

/** Also for turns that were left out: what follows them may repeat what they said. */
export function keepForVisits(db: WriteDb, { id, visits = [] }: ChatFacts): void {
  const places = visits.map(({ folder, from }) => ({ folder, at: timeOfPosition(from) }));
  keepFor(db, 'chats', id, privateLinks(db, places));
}

/** Records what links and parents make private. Call it for each chat or note that arrives or changes its place. */
export function keepPrivate(db: WriteDb, table: Table, ids?: readonly string[]): void {
  const marked = new Set(db.column<string>(PRIVATE_PROJECTS));
  if (marked.size === 0 && !db.value('SELECT 1 FROM chats WHERE kept_for NOT NULL')) return;
  const among = (column: string) => (ids ? `${column} ${AMONG}` : '? IS NULL');
  const chosen = ids ? JSON.stringify(ids) : null;

  const items = db.all<{ id: string; folder: string; at: number }>(
    `SELECT DISTINCT * FROM (${table === 'chats' ? chatFolders(db) : noteFolders(db)}) WHERE folder NOT NULL AND ${among('id')}`,
    chosen,
  );
  for (const alike of Map.groupBy(items, ({ folder, at }) => `${at} ${folder}`).values()) {
    const [{ folder, at }] = alike as [(typeof alike)[number]];
    const linked = privateLinks(db, [{ folder, at }]);
    for (const { id } of alike) keepFor(db, table, id, linked);
  }
  if (table === 'chats') {
    const linked = db.column<string>(LINKED_PROJECTS).filter((id) => marked.has(id));
    for (const id of db.column<string>(`SELECT id FROM chats WHERE ${UNPLACED} AND ${among('id')}`, chosen))
      keepFor(db, table, id, linked);
    const heirs = `SELECT id FROM chats WHERE parent_id NOT NULL AND (${among('id')} OR ${among('parent_id')})`;
    handDown(db, db.column<string>(heirs, chosen, chosen), marked);
  }
  keepWithOrigins(db);
}

/** What the user wrote from a message or note is as private as that becomes, unless they gave it another place. */
function keepWithOrigins(db: WriteDb): void {
  const columns = (table: Table) =>
    `made.id, made.folder, ${table}.folder AS origin, ${table}.project_id AS ownProject, ${table}.kept_for AS keptFor`;
  const made = db.all<PrivacyColumns & Record<'id' | 'folder' | 'origin', string>>(
    `SELECT * FROM (
      SELECT ${columns('notes')} FROM notes AS made CROSS JOIN notes ON notes.id = made.made_from WHERE made.made_from NOT NULL
      UNION ALL SELECT ${columns('chats')} FROM notes AS made CROSS JOIN chats ON chats.key = (
        SELECT chat FROM messages JOIN entries ON message = messages.key JOIN chats AS holder ON holder.key = chat
        WHERE messages.id = made.made_from ORDER BY holder.started_at, holder.key
      ) WHERE made.made_from NOT NULL
    ) WHERE folder NOT NULL AND origin NOT NULL AND coalesce(ownProject, keptFor) NOT NULL`,
  );
  if (made.length === 0) return;
  const judge = privacyIn(db);
  for (const { id, folder, origin, ...privacy } of made) {
    const projects = judge(privacy);
    if (projects.length > 0 && (folder === origin || folder === mainFolderOf(db, origin)))
      keepFor(db, 'notes', id, projects);
  }
}

const chatFolders = (db: ReadDb) => `SELECT id, folder, ${eraOf(db, TIME_IN_FOLDER.chats)} AS at FROM chats
  UNION ALL SELECT chat, folder, at FROM (${turnsElsewhere(db)})`;

// A note whose folder is unknown is as private as any folder that it may be in.
const noteFolders = (db: ReadDb) => `
  SELECT notes.id, coalesce(folder, guess.value) AS folder, ${eraOf(db, TIME_IN_FOLDER.notes)} AS at
  FROM notes LEFT JOIN note_files ON note_id = notes.id LEFT JOIN json_each(guesses) AS guess`;

/**
 * A fork or a continuation holds its parent's messages, wherever it runs, and also once that has been deleted.
 * So does a chat that another was pasted into.
 */
function handDown(db: WriteDb, children: string[], marked: ReadonlySet<string>): void {
  const descents = (column: string, ids: string[]) =>
    db.all<Descent>(
      `SELECT id AS holder, parent_id AS original FROM chats WHERE ${column} ${AMONG}`,
      JSON.stringify(ids),
    );
  const pasted = pastes(db);
  const waiting = [...descents('id', children), ...pasted];
  for (const { holder, original } of waiting) {
    if (keepFor(db, 'chats', holder, bequestOf(db, original, marked)))
      waiting.push(...descents('parent_id', [holder]), ...pasted.filter((each) => each.original === holder));
  }
}

function bequestOf(db: ReadDb, id: string, marked: ReadonlySet<string>): string[] {
  const fields = fieldsOf(db, 'chats', id);
  const isPrivate = (project: string) => marked.has(project) || project === LOST_PROJECT;
  if (!fields) return chatDeletion(db, id)?.projects.filter(isPrivate) ?? [];
  const own = fields.ownProject && marked.has(fields.ownProject) ? [fields.ownProject] : [];
  return [...own, ...keptProjects(fields.keptFor)];
}

/** The projects that a chat is in or kept for, private or not. */
export function projectsOfChat(db: ReadDb, id: string): string[] {
  const { ownProject = null, keptFor = null } = fieldsOf(db, 'chats', id) ?? {};
  return [...(ownProject ? [ownProject] : []), ...keptProjects(keptFor)];
}
