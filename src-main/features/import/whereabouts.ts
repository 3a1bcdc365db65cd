import { TIME_IN_FOLDER } from '../../archive/projects/moves.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { timeOfPosition } from '../../text/messages/arrival.ts';
import type { Piece } from './protocol.ts';

/**
 * When a session began to work in its folder: `known` as far as this piece shows, and `likely` in the end. A fork
 * counts from when it was made, but only if it went on there, as it may have copied that folder with its messages.
 */
export function sinceWhenInFolder(db: ReadDb, { chat, messages, visits }: Piece, soFar: number | undefined) {
  const before =
    soFar ??
    db.value<number>(`SELECT ${TIME_IN_FOLDER.chats} FROM chats WHERE id = ?`, chat.id) ??
    messages[0]?.at ??
    Date.now();
  const { forkedAt } = chat;
  if (forkedAt === undefined || forkedAt <= before) return { known: before, likely: before };
  const own = visits.filter(({ to }) => timeOfPosition(to) >= forkedAt);
  const known = own.some(({ folder }) => folder === chat.folder) ? forkedAt : before;
  return { known, likely: own.length === 0 ? forkedAt : known };
}
