import type { Condition } from '../../platform/database/conditions.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';

/** Where a chat or a note belongs. */
export interface Place {
  folder: string | null;
  projectId: string | null;
}

const PLACE = 'json_array(folder, projects.id)';

/** The chats or notes whose place is wanted, as a condition on that table with `projects` joined. */
export function placedWhere(
  db: ReadDb,
  table: 'chats' | 'notes',
  isWanted: (place: Place) => boolean,
): Condition {
  const places = db.all<Place & { place: string }>(
    `SELECT DISTINCT folder, projects.id AS projectId, ${PLACE} AS place
     FROM ${table} LEFT JOIN projects ON projects.id = project_id AND NOT removed`,
  );
  const wanted = places.filter(isWanted).map(({ place }) => place);
  return [`${PLACE} ${AMONG}`, JSON.stringify(wanted)];
}
