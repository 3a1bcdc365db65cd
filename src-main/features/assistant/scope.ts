import type { AskScope } from '#shared/api/assistant.ts';
import { linkedProjects } from '../../archive/projects/placement.ts';
import { placedWhere } from '../../archive/projects/places.ts';
import type { Place } from '../../archive/projects/places.ts';
import type { Condition } from '../../platform/database/conditions.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { SHOWN, WITHHELD } from '../quoting/shown.ts';

/** All that a question may draw on, as a scope for `search`. */
export function visibleIn(db: ReadDb, scope: AskScope) {
  return {
    chats: [SHOWN.chats, ...conditions(db, 'chats', scope)],
    notes: [SHOWN.notes, ...conditions(db, 'notes', scope)],
    withoutUndone: true,
    withoutMessages: db.column<string>(WITHHELD),
  };
}

function conditions(db: ReadDb, table: 'chats' | 'notes', scope: AskScope): Condition[] {
  if (scope.kind === 'chat') return [[`${table}.id = ?`, scope.chatId]];
  const asked = scope.kind === 'project' ? scope.projectId : null;
  const closed = db.column<string>(
    'SELECT id FROM projects WHERE private AND NOT removed AND id IS NOT ?',
    asked,
  );
  if (!asked && closed.length === 0) return [];

  function isVisible({ folder, projectId }: Place): boolean {
    // A chat from before its folder was linked has no project of its own.
    const linked = folder ? linkedProjects(db, folder) : [];
    if (asked && projectId) return projectId === asked && !linked.some((id) => closed.includes(id));
    const isClosed = closed.some((id) => id === projectId || linked.includes(id));
    return !isClosed && (!asked || linked.includes(asked));
  }
  return [placedWhere(db, table, isVisible)];
}
