import type { Vantage } from '../vantage.ts';

/** Not every agent says which session is calling. One in the same folder that waits for a reply this recently is taken for it. */
const RECENT_MS = 30 * 60_000;

const LAST_TURN = `
  SELECT id, role FROM entries JOIN messages ON messages.key = message
  WHERE chat = :chat AND position >= (
    SELECT position FROM entries JOIN messages ON messages.key = message
    WHERE chat = :chat AND role = 'user' ORDER BY position DESC LIMIT 1
  ) ORDER BY position`;

/** The ids of the prompt that the agent is answering and of its work on it, which match its search best and tell it nothing. */
export function beingAnswered({ db, asker }: Vantage): string[] {
  const chats = db.all<{ chat: number; isOwn: number | null }>(
    `SELECT key AS chat, session_id = :session AS isOwn FROM chats
     WHERE session_id = :session OR (updated_at > :since AND folder = :folder)`,
    { session: asker.sessionId ?? null, since: Date.now() - RECENT_MS, folder: asker.cwd },
  );
  return chats.flatMap(({ chat, isOwn }) => {
    const turn = db.all<{ id: string; role: string }>(LAST_TURN, { chat });
    // A turn that ends in a reply may be the one before, if this one has not been imported yet.
    if (turn.at(-1)?.role !== 'assistant') return turn.map(({ id }) => id);
    return isOwn ? turn.slice(0, 1).map(({ id }) => id) : [];
  });
}
