import { agents } from '../../agents/registry.ts';
import { hasChat } from '../../archive/chats/rows.ts';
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

/** A parent whose file has lost its id, or is gone, is named after that file. Its fork keeps the one that it knew. */
export function withFormerParent(db: ReadDb, piece: Piece): Piece {
  const { chat, session } = piece;
  if (!agents[session.agent].startOfLostId || !chat.parentId || hasChat(db, chat.parentId)) return piece;
  const parentId = db.value<string | null>('SELECT parent_id FROM chats WHERE id = ?', chat.id);
  return parentId ? { ...piece, chat: { ...chat, parentId } } : piece;
}
