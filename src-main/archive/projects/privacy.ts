// Who may see a chat or note follows from two of its own fields, which travel with it: `project_id`, and `kept_for`.
import type { ReadDb } from '../../platform/database/database.ts';

export const PRIVACY_COLUMNS = 'project_id AS ownProject, kept_for AS keptFor';

export interface PrivacyColumns {
  /** Also if it has been removed. */
  ownProject: string | null;
  /** Ids of projects, separated by spaces. One that the user has lifted since begins with a minus. */
  keptFor: string | null;
}

export const LIFTED = '-';

/** No project has this id, so what is kept for it stays private until the user moves it. */
export const LOST_PROJECT = 'lost';

export const entriesOf = (keptFor: string | null) => (keptFor ? keptFor.split(' ') : []);

export const keptProjects = (keptFor: string | null) =>
  entriesOf(keptFor).filter((entry) => !entry.startsWith(LIFTED));

/**
 * Gives the judge of privacy. It names the projects that a chat or note is private to: only someone inside all of
 * them may be shown it. A project counts unless it is known not to be private, even if it has been removed.
 */
export function privacyIn(db: ReadDb): (item: PrivacyColumns) => string[] {
  const open = new Set(db.column<string>('SELECT id FROM projects WHERE NOT private'));
  return ({ ownProject, keptFor }) =>
    [...new Set([...(ownProject ? [ownProject] : []), ...keptProjects(keptFor)])].filter(
      (id) => !open.has(id),
    );
}

/** Turns the `PRIVACY_COLUMNS` of rows into the judge's verdict. */
export function withPrivacy<Row extends PrivacyColumns>(db: ReadDb, rows: Row[]) {
  const judge = privacyIn(db);
  return rows.map(({ ownProject, keptFor, ...row }) => ({
    ...row,
    privateTo: judge({ ownProject, keptFor }),
  }));
}

/** False saves a pass over every chat or note. */
export function mayHoldPrivate(db: ReadDb, table: 'chats' | 'notes'): boolean {
  return (
    db.value(
      `SELECT EXISTS (SELECT 1 FROM projects WHERE private) OR EXISTS (SELECT 1 FROM ${table} WHERE kept_for NOT NULL)
         OR EXISTS (SELECT 1 FROM ${table} WHERE project_id NOT NULL AND project_id NOT IN (SELECT id FROM projects))`,
    ) === 1
  );
}
