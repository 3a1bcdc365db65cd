import { agents } from '../../agents/registry.ts';
import { isErased } from '../../archive/tombstones/tombstones.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import { factsOf } from './protocol.ts';
import type { Piece } from './protocol.ts';

/** A session whose file has lost its id goes on as the chat that it was, and so stays deleted or private. */
export function asFormerChat(db: ReadDb, piece: Piece): Piece {
  const { agent, id } = piece.session;
  const start = agents[agent].startOfLostId?.(id);
  if (!start) return piece;
  const [known, another] = db.column<string>(
    `SELECT session_id FROM sources WHERE agent = :agent AND session_id GLOB :pattern
    UNION SELECT session_id FROM chats WHERE source = :agent AND session_id GLOB :pattern`,
    { agent, pattern: `${start}*` },
  );
  const former = known ?? (isErased(db, 'chat', chatIdOf(agent, start)) && start);
  return former && !another ? { ...piece, chat: { ...piece.chat, ...factsOf(agent, former) } } : piece;
}
