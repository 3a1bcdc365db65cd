import type { AskScope } from '#shared/api/assistant.ts';
import { linkedProjects } from '../projects/placement.ts';
import { placedWhere } from '../projects/places.ts';
import type { Place } from '../projects/places.ts';
import { WITHHELD } from '../quoting/withheld.ts';
import type { Condition } from '../search/scope.ts';
import type { ReadDb } from '../workspace/database.ts';

/** Answers are not history, and one about a private project would carry it into other answers. */
export const NOT_A_CONVERSATION: Condition = ["source != 'assistant'"];

/** All that a question may draw on, as a scope for `search`. */
export function visibleIn(db: ReadDb, scope: AskScope) {
  const notWithheld: Condition = [`notes.id NOT IN (${WITHHELD})`];
  return {
    chats: [NOT_A_CONVERSATION, ...conditions(db, 'chats', scope)],
    notes: [notWithheld, ...conditions(db, 'notes', scope)],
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
